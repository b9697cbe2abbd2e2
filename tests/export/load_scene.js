// Loads a .glb in three.js, and prints its instances and how far some of each are above the ground.
const { readFileSync } = require("fs");
const { pathToFileURL } = require("url");

const load = (name) => import(pathToFileURL(require.resolve(name).replace("three.cjs", "three.module.js")));
globalThis.self = globalThis;
globalThis.createImageBitmap = async () => ({ width: 1, height: 1 }); // Node decodes no pictures

(async () => {
  const THREE = await load("three");
  const { GLTFLoader } = await load("three/examples/jsm/loaders/GLTFLoader.js");
  const gltf = await new GLTFLoader().parseAsync(new Uint8Array(readFileSync(process.argv[2])).buffer, "");
  gltf.scene.updateMatrixWorld(true);
  const ground = gltf.scene.getObjectByName("Ground");
  const found = { names: gltf.scene.children[0].children.map((each) => each.name), instances: 0, gaps: [] };
  gltf.scene.traverse((mesh) => {
    if (!mesh.isInstancedMesh) return;
    found.instances += mesh.count;
    const matrix = new THREE.Matrix4();
    for (const index of [0, mesh.count >> 1, mesh.count - 1]) {
      mesh.getMatrixAt(index, matrix);
      const above = new THREE.Vector3().setFromMatrixPosition(matrix).add(new THREE.Vector3(0, 100, 0));
      const [hit] = new THREE.Raycaster(above, new THREE.Vector3(0, -1, 0)).intersectObject(ground);
      found.gaps.push([mesh.name, hit.distance - 100]);
    }
  });
  console.log(JSON.stringify(found));
})();
