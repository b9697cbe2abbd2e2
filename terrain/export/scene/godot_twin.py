"""The Godot 4 project, translated for Godot 3. Both run the same scripts and shaders, but for the
names below and the few files in godot3/."""

import re
from pathlib import Path

OWN_FILES = Path(__file__).parent / "godot3"
SCRIPT_NAMES = {
    "@tool": "tool",
    "@export": "export",
    "@onready": "onready",
    "Node3D": "Spatial",
    "CharacterBody3D": "KinematicBody",
    "(MeshInstance|MultiMeshInstance|StaticBody|CollisionShape|Transform)3D": r"\1",
    "(HeightMapShape|ConcavePolygonShape|GeometryInstance)3D": r"\1",
    "PackedInt32Array": "PoolIntArray",
    "PackedFloat32Array": "PoolRealArray",
    r"Packed(\w+Array)": r"Pool\1",
    "TYPE_PACKED_INT32_ARRAY": "TYPE_INT_ARRAY",
    "TYPE_PACKED_FLOAT32_ARRAY": "TYPE_REAL_ARRAY",
    "TYPE_PACKED_": "TYPE_",
    "bytes_to_var": "bytes2var",
    "set_shader_parameter": "set_shader_param",
    "is_physical_key_pressed": "is_key_pressed",
    "physical_keycode": "scancode",
    r"Engine\.is_editor_hint\(\)": "Engine.editor_hint",
    r"\.gdshader": ".shader",
}
SHADER_NAMES = {
    r"(sampler2D(Array)? \w+) :[^;]*": r"\1",  # Godot 3 keeps filters on the textures
    "MODEL_MATRIX": "WORLD_MATRIX",
    "VIEW_MATRIX": "INV_CAMERA_MATRIX",
    "BACKLIGHT": "TRANSMISSION",
}


def of(sources: dict[str, str]) -> dict[str, str]:
    """Each file's text, by its path."""
    twin = {}
    for path, text in sources.items():
        if (own := OWN_FILES / Path(path).name).exists():
            twin[path] = own.read_text(encoding="utf-8")
        elif path.endswith(".gd"):
            twin[path] = _renamed(text, SCRIPT_NAMES)
        elif path.endswith(".gdshader"):
            whole = re.sub('#include "res://(.*)"', lambda found: sources[found[1]], text)
            twin[path.replace(".gdshader", ".shader")] = _renamed(whole, SHADER_NAMES)
        elif not path.endswith(".gdshaderinc"):
            twin[path] = text
    return twin


def _renamed(text: str, names: dict[str, str]) -> str:
    for pattern, name in names.items():
        text = re.sub(pattern, name, text)
    return text
