"""Qdrant's REST routes over Qdrant's own engines, for a machine that has no Qdrant server.

Each body must pass the request model of qdrant-client, which refuses unknown fields. Points and queries then go to
qdrant-edge, which is the server's Rust core. It has no collections or aliases, so the client's local mode keeps those.
As in Qdrant Cloud's strict mode, a filter on a field without an index is refused.

Usage: python server.py FOLDER KEY
"""

import json
import re
import sys
import tempfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any, Callable, Optional

import qdrant_edge as edge
from qdrant_client import QdrantClient, models

FOLDER, KEY = sys.argv[1:]
registry = QdrantClient(":memory:")
shards: dict[str, edge.EdgeShard] = {}
indexed: dict[str, set[str]] = {}


class Missing(Exception):
    """There is no such collection or route."""


def resolve(name: str) -> str:
    name = {it.alias_name: it.collection_name for it in registry.get_aliases().aliases}.get(name, name)
    if name not in shards:
        raise Missing(f"Not found: Collection `{name}` doesn't exist!")
    return name


def edge_vector(vector: Any) -> Any:
    if not isinstance(vector, models.SparseVector):
        return vector
    if len(set(vector.indices)) != len(vector.values):
        raise ValueError("A sparse vector needs one value for each distinct index.")
    return edge.SparseVector(vector.indices, vector.values)


def edge_filter(name: str, given: Optional[models.Filter]) -> Optional[edge.Filter]:
    def condition(it: Any) -> Any:
        if isinstance(it, models.HasIdCondition):
            return edge.HasIdCondition(set(it.has_id))
        if it.key not in indexed[name]:
            raise ValueError(f'Index required but not found for "{it.key}"')
        return edge.FieldCondition(it.key, match=edge.MatchAny(it.match.any))

    return given and edge.Filter(must=[condition(it) for it in given.must])


def create(name: str, body: Any) -> bool:
    settings = models.CreateCollection.model_validate(body)
    registry.create_collection(name, settings.vectors, settings.sparse_vectors)
    dense = {
        key: edge.EdgeVectorParams(it.size, getattr(edge.Distance, it.distance.value))
        for key, it in settings.vectors.items()
    }
    sparse = {key: edge.EdgeSparseVectorParams() for key in settings.sparse_vectors or {}}
    shards[name] = edge.EdgeShard.create(tempfile.mkdtemp(dir=FOLDER), edge.EdgeConfig(dense, sparse))
    indexed[name] = set()
    return True


def delete(name: str, _: Any) -> bool:
    shards.pop(resolve(name)).close()
    return registry.delete_collection(name)


def create_index(name: str, body: Any) -> Any:
    request = models.CreateFieldIndex.model_validate(body)
    schema = getattr(edge.PayloadSchemaType, request.field_schema.value.title())
    shards[resolve(name)].update(edge.UpdateOperation.create_field_index(request.field_name, schema))
    indexed[name].add(request.field_name)
    return {"status": "completed"}


def upsert(name: str, body: Any) -> Any:
    points = [
        edge.Point(it.id, {key: edge_vector(vector) for key, vector in it.vector.items()}, it.payload)
        for it in models.PointsList.model_validate(body).points
    ]
    shards[resolve(name)].update(edge.UpdateOperation.upsert_points(points))
    return {"status": "completed"}


def count(name: str, body: Any) -> Any:
    name, request = resolve(name), models.CountRequest.model_validate(body)
    return {"count": shards[name].count(edge.CountRequest(request.exact, edge_filter(name, request.filter)))}


def query(name: str, search: models.QueryRequest) -> Any:
    request = edge.QueryRequest(
        search.limit,
        query=search.query and edge.Query.Nearest(edge_vector(search.query), search.using),
        filter=edge_filter(name, search.filter),
        with_payload=search.with_payload or False,
        with_vector=search.with_vector or False,
    )

    def written(point: edge.ScoredPoint) -> Any:
        vectors = {key: {"indices": it.indices, "values": it.values} for key, it in (point.vector or {}).items()}
        scored = models.ScoredPoint(
            id=point.id, version=point.version, score=point.score, payload=point.payload, vector=vectors or None
        )
        return scored.model_dump(exclude_none=True)

    return {"points": [written(point) for point in shards[name].query(request)]}


def query_batch(name: str, body: Any) -> Any:
    return [query(resolve(name), search) for search in models.QueryRequestBatch.model_validate(body).searches]


def change_aliases(_: str, body: Any) -> bool:
    return registry.update_collection_aliases(models.ChangeAliasesOperation.model_validate(body).actions)


ROUTES: dict[str, Callable[[str, Any], Any]] = {
    "GET /collections()": lambda *_: registry.get_collections().model_dump(),
    "GET /aliases()": lambda *_: registry.get_aliases().model_dump(),
    "POST /collections/aliases()": change_aliases,
    "PUT /collections/([^/]+)": create,
    "DELETE /collections/([^/]+)": delete,
    "PUT /collections/([^/]+)/index": create_index,
    "PUT /collections/([^/]+)/points": upsert,
    "POST /collections/([^/]+)/points/count": count,
    "POST /collections/([^/]+)/points/query/batch": query_batch,
}


class Handler(BaseHTTPRequestHandler):
    def route(self) -> Any:
        body = json.loads(self.rfile.read(int(self.headers.get("content-length", 0))) or "null")
        if self.headers.get("api-key") != KEY:
            raise PermissionError("Invalid API key or JWT")
        for pattern, serve in ROUTES.items():
            if match := re.fullmatch(pattern, f"{self.command} {self.path.removesuffix('?wait=true')}"):
                return serve(match[1], body)
        raise Missing(self.path)

    def respond(self) -> None:
        try:
            status, reply = 200, {"result": self.route(), "status": "ok", "time": 0}
        except Exception as error:
            status = {Missing: 404, PermissionError: 401}.get(type(error), 400)
            reply = {"status": {"error": str(error)}, "time": 0}
        text = json.dumps(reply, separators=(",", ":")).encode()
        self.send_response(status)
        self.send_header("content-type", "application/json")
        self.send_header("content-length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_: Any) -> None:
        pass


HTTPServer.request_queue_size = 64
server = HTTPServer(("127.0.0.1", 0), Handler)
print(f"Listening on http://127.0.0.1:{server.server_port}\n", flush=True)
server.serve_forever()
