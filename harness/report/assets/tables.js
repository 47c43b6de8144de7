// A table that is wider than the page says so.

const tableSizes = new ResizeObserver((entries) => {
  for (const { target } of entries) target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth;
});
function watchTables() {
  tableSizes.disconnect();
  for (const table of document.querySelectorAll(".wide")) tableSizes.observe(table);
}
watchTables();
