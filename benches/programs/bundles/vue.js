// Vue's compiler turns a template into code.
const { compile } = require("@vue/compiler-dom/dist/compiler-dom.esm-browser.prod.js");
const part = ({ id, region, tags }) => `
  <section v-if="shown.${region}" :class="{ ${tags[0]}: isOpen }" @click.stop="open(${id})">
    <li v-for="(item, index) in orders[${id}].items" :key="index">{{ item.product }} <b>${tags[1]}</b></li>
    <input v-model="notes[${id}]">
  </section>`;
print(digest(compile(`<main>${sampleOrders(900).map(part).join("")}</main>`).code));
