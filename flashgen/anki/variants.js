// Leaves one variant of a varied card: a new one on the front, and the same one on the back.
(function () {
  var mark = document.querySelector(".flashgen-variants");
  var key = mark.dataset.key, count = Number(mark.dataset.count);
  var onBack = Boolean(document.querySelector(".flashgen-back"));
  var slot = "flashgen-" + key, index = -1;
  try {
    var last = sessionStorage.getItem(slot);
    if (!onBack) {
      var step = 1 + Math.floor(Math.random() * (last === null ? count : count - 1));
      last = (Number(last) + step) % count;
      sessionStorage.setItem(slot, last);
    }
    if (last !== null) index = Number(last) % count;
  } catch (error) {
    // Storage is off or full.
  }
  if (index < 0) {
    // All that the two sides still share is the note and the date.
    var day = Math.floor((Date.now() - new Date().getTimezoneOffset() * 6e4) / 864e5);
    index = (parseInt(key.slice(0, 6), 16) + day) % count;
  }
  document.querySelectorAll("[data-variant]").forEach(function (variant) {
    if (Number(variant.dataset.variant) === index) variant.hidden = false;
    else variant.remove();
  });
})();
