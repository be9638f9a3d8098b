// Lets the page's source load without a browser. Its scenes make their shapes as they load, but nothing is drawn.
Object.assign(globalThis, { Path2D: Object });
