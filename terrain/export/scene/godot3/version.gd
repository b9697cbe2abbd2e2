tool
# The calls that differ between Godot 3 and Godot 4.


static func open(path: String):
	var file = File.new()
	file.open(path, File.READ)
	return file


static func read(path: String) -> PoolByteArray:
	var file = open(path)
	return file.get_buffer(file.get_len())


static func json(path: String) -> Dictionary:
	return parse_json(open(path).get_as_text())


static func float_image(width: int, height: int, bytes: PoolByteArray) -> Image:
	var image = Image.new()
	image.create_from_data(width, height, false, Image.FORMAT_RF, bytes)
	return image


static func cut(image: Image, left: int, top: int, width: int, height: int) -> Image:
	return image.get_rect(Rect2(left, top, width, height))


static func texture(image: Image, repeats: bool):
	var result = ImageTexture.new()
	result.create_from_image(image, Texture.FLAGS_DEFAULT if repeats else Texture.FLAG_FILTER)
	return result


static func texture_array(images: Array):
	var layers = TextureArray.new()
	var side = images[0].get_width()
	layers.create(side, side, images.size(), images[0].get_format(), Texture.FLAGS_DEFAULT)
	for layer in images.size():
		layers.set_layer_data(images[layer], layer)
	return layers


static func set_panorama(environment: Environment, image: Image) -> void:
	environment.background_sky.set("panorama", texture(image, true))


static func set_transforms(multimesh: MultiMesh, rows: PoolRealArray) -> void:
	multimesh.set_as_bulk_array(rows)


static func moved(points: PoolVector3Array, by: Transform) -> PoolVector3Array:
	return by.xform(points)


static func slide(body: KinematicBody, motion: Vector3) -> Vector3:
	var snap = Vector3.DOWN * 0.5 if motion.y <= 0.0 else Vector3.ZERO
	return body.move_and_slide_with_snap(motion, snap, Vector3.UP, true, 4, 0.9)
