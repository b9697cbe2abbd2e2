// Prints the Khronos validator's errors and warnings for the files given, as one JSON list.
const { readFileSync } = require("fs");
const { validateBytes } = require("gltf-validator");

const files = process.argv.slice(2);
Promise.all(files.map((file) => validateBytes(new Uint8Array(readFileSync(file))))).then((reports) => {
  const messages = reports.flatMap((report) => report.issues.messages);
  console.log(JSON.stringify(messages.filter((message) => message.severity < 2)));
});
