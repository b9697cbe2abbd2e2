@tool
# Reads data/ and textures/. A span is the index of a number in arrays.bin, and a count.

const Version = preload("res://scripts/version.gd")
const MESH_ARRAYS = {
	"vertices": [Mesh.ARRAY_VERTEX, TYPE_PACKED_VECTOR3_ARRAY, 3],
	"normals": [Mesh.ARRAY_NORMAL, TYPE_PACKED_VECTOR3_ARRAY, 3],
	"colours": [Mesh.ARRAY_COLOR, TYPE_PACKED_COLOR_ARRAY, 4],
	"uvs": [Mesh.ARRAY_TEX_UV, TYPE_PACKED_VECTOR2_ARRAY, 2],
	"uv2s": [Mesh.ARRAY_TEX_UV2, TYPE_PACKED_VECTOR2_ARRAY, 2],
	"indices": [Mesh.ARRAY_INDEX, TYPE_PACKED_INT32_ARRAY, 1],
}

var world = Version.json("res://data/world.json")
var _file = Version.open("res://data/arrays.bin")
var _textures = {}
var _shading = []


func bytes(span: Array) -> PackedByteArray:
	_file.seek(4 * int(span[0]))
	return _file.get_buffer(4 * int(span[1]))


# With its type and length in front, a run of numbers is what Godot itself stores.
func unpack(raw: PackedByteArray, type: int, numbers_each: int):
	var stream = StreamPeerBuffer.new()
	stream.put_32(type)
	stream.put_32(int(raw.size() / (4.0 * numbers_each)))
	stream.put_data(raw)
	return bytes_to_var(stream.data_array)


func floats(span: Array) -> PackedFloat32Array:
	return unpack(bytes(span), TYPE_PACKED_FLOAT32_ARRAY, 1)


func add_surface(mesh: ArrayMesh, surface: Dictionary, material: Material) -> void:
	var arrays = []
	arrays.resize(Mesh.ARRAY_MAX)
	for key in MESH_ARRAYS:
		if surface.has(key):
			var form = MESH_ARRAYS[key]
			arrays[form[0]] = unpack(bytes(surface[key]), form[1], form[2])
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(mesh.get_surface_count() - 1, material)


func image(path: String) -> Image:
	var result = Image.new()
	result.load_png_from_buffer(Version.read("res://" + path))
	return result


func texture(path: String, repeats: bool):
	if not _textures.has(path):
		var picture = image(path)
		if repeats:
			picture.generate_mipmaps()
		_textures[path] = Version.texture(picture, repeats)
	return _textures[path]


func heights(land: Dictionary) -> Image:
	return Version.float_image(int(land.samples[0]), int(land.samples[1]), bytes(land.heights))


# The values of the uniforms in land.gdshaderinc.
func uniforms(land: Dictionary) -> Dictionary:
	if not _textures.has(land.name):
		_textures[land.name] = Version.texture(heights(land), false)
	return {
		"heights": _textures[land.name],
		"weights_a": texture("data/%s-weights-a.png" % land.name, false),
		"weights_b": texture("data/%s-weights-b.png" % land.name, false),
		"tint": texture("data/%s-tint.png" % land.name, false),
		"corner": Vector2(land.box[0], land.box[1]),
		"sides": Vector2(land.box[2], land.box[3]),
		"unit": land.unit,
	}


func material(shader: String, values: Dictionary) -> ShaderMaterial:
	var result = ShaderMaterial.new()
	result.shader = load("res://shaders/%s.gdshader" % shader)
	for key in values:
		result.set_shader_parameter(key, values[key])
	_shading.append(result)
	return result


# Shaders cannot use the camera for this: while shadows are drawn, that is the sun.
func set_eye(eye: Vector3) -> void:
	for each in _shading:
		each.set_shader_parameter("eye", eye)


func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])
