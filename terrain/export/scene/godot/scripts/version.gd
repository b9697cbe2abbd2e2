@tool
# The calls that differ between Godot 3 and Godot 4.


static func open(path: String):
	return FileAccess.open(path, FileAccess.READ)


static func read(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(path)


static func json(path: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(path))


static func float_image(width: int, height: int, bytes: PackedByteArray) -> Image:
	return Image.create_from_data(width, height, false, Image.FORMAT_RF, bytes)


static func cut(image: Image, left: int, top: int, width: int, height: int) -> Image:
	return image.get_region(Rect2i(left, top, width, height))


static func texture(image: Image, _repeats: bool):
	return ImageTexture.create_from_image(image)


static func texture_array(images: Array):
	var typed: Array[Image] = []
	for image in images:
		typed.append(image)
	var layers = Texture2DArray.new()
	layers.create_from_images(typed)
	return layers


static func set_panorama(environment: Environment, image: Image) -> void:
	environment.sky.sky_material.set("panorama", ImageTexture.create_from_image(image))


static func set_transforms(multimesh: MultiMesh, rows: PackedFloat32Array) -> void:
	multimesh.buffer = rows


static func moved(points: PackedVector3Array, by: Transform3D) -> PackedVector3Array:
	return by * points


static func slide(body: CharacterBody3D, motion: Vector3) -> Vector3:
	body.velocity = motion
	body.move_and_slide()
	return body.velocity
