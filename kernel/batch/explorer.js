// Shows the frame for the controls' setting. The frames are in the order of
// the settings, in which the last control changes fastest.
for (const explorer of document.querySelectorAll(".explorer")) {
  const { frames, order, texts } = JSON.parse(explorer.querySelector(":scope > script").textContent);
  const inputs = [...explorer.querySelectorAll(":scope > form input, :scope > form select")];
  const show = () => {
    let setting = 0;
    inputs.forEach((input, i) => {
      const position = input.type == "checkbox" ? (input.disabled ? 0 : Number(input.checked)) : Number(input.value);
      setting = setting * texts[i].length + position;
      if (input.type == "range") {
        input.nextElementSibling.textContent = texts[i][position];
        input.setAttribute("aria-valuetext", texts[i][position]);
      }
    });
    explorer.querySelector(":scope > .frame").innerHTML = frames[order[setting]];
  };
  explorer.querySelector(":scope > form").addEventListener("input", show);
}
