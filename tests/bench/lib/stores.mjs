/** Full histories, made from one real conversation. */

export const TURNS_IN_SESSION = 50;

/** The questions of the real conversation. */
export function conversationOf(questions) {
  return Array.from({ length: TURNS_IN_SESSION }, (_, number) =>
    questions[number % questions.length].question.slice(0, 500),
  );
}

/** Runs in a page. Asks the questions, and then stores `sessions` of `length` turns that copy the answers. */
export async function fillStore({ asked, sessions = 1, length = asked.length }) {
  const book = await (await import('/dist/index.js')).openBook({ index: '/askbook/', encoder: 'manual' });
  const { id } = await book.sessions.create();
  for (const question of asked) await book.ask(question, { sessionId: id, force: true });
  const file = JSON.parse(await book.sessions.export());
  await book.sessions.clear();
  const ids = Array.from({ length: sessions }, () => crypto.randomUUID());
  for (const sessionId of ids) {
    const copy = (_, number) => {
      const [turn, askedAt] = [file.turns[number % asked.length], file.turns[0].askedAt - length + number];
      return { ...turn, id: crypto.randomUUID(), sessionId, askedAt };
    };
    const session = { ...file.sessions[0], id: sessionId };
    await book.sessions.import(JSON.stringify({ ...file, sessions: [session], turns: Array.from({ length }, copy) }));
  }
  await book.close();
  return ids;
}
