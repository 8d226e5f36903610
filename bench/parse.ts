/** The work that F stands for. It is also sent to the browser, so it refers to nothing outside itself. */
export function parseLines(text: string): number {
  let records = 0;
  for (const line of text.split("\n")) {
    if (line && JSON.parse(line)) records++;
  }
  return records;
}
