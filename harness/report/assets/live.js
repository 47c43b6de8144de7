// The report of a run that is going on. It waits while a game is open, so that its list keeps still.

let edition = data.played;

async function refresh() {
  try {
    const response = await fetch("/played");
    if (!response.ok) throw new Error(await response.text());
    if ((await response.json()) !== edition && !byId("viewer").open) {
      const page = new DOMParser().parseFromString(await (await fetch("/")).text(), "text/html");
      if (!byId("viewer").open) {
        const scrolled = [...document.querySelectorAll(".wide")].map((table) => table.scrollLeft);
        data = JSON.parse(page.getElementById("data").textContent);
        edition = data.played;
        document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
        document.querySelectorAll(".wide").forEach((table, place) => (table.scrollLeft = scrolled[place] ?? 0));
        watchTables();
      }
    }
    byId("live").textContent = "This page follows the run as games finish.";
  } catch (error) {
    byId("live").textContent = `This page has stopped following the run: ${error instanceof TypeError ? "the server has stopped" : error.message}.`;
  }
  setTimeout(refresh, 1000);
}
refresh();
