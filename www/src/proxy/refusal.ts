/** An error that the proxy answers with, in the shape that OpenAI's clients read. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }

  response(): Response {
    const error = { code: `askbook_${this.code}`, message: this.message };
    return Response.json({ error }, { status: this.status, headers: this.headers });
  }
}

export const lacks = (what: string): Refusal =>
  new Refusal(404, 'not_found', `This proxy has no ${what}. Its author can set one.`);
