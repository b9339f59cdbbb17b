class_name Prop
extends Node3D
## An object of a level file: an item, a switch, a passage, a laser or the like.

const COLOURS := {
	"item": Palette.GOLD,
	"switch": Palette.VERDIGRIS,
	"health_pack": Palette.ALARM,
	"distraction": Palette.COPPER,
}

var _level: GhostrunLevel
var _object := {}


func _init(level: GhostrunLevel, object: Dictionary) -> void:
	_level = level
	_object = object
	if object.kind == "laser":
		var beam: Vector2 = object.to - object.at
		var size := Vector3(beam.length(), 0.025, 0.025)
		var mesher := Mesher.new()
		for height: float in [0.4, 1.0, 1.6]:
			mesher.box(Vector3(size.x / 2.0, height, 0.0), size, Palette.ALARM)
		rotation.y = -beam.angle()
		add_child(mesher.commit("glow"))
	else:
		add_child(Mesher.new().drum(Vector3.ZERO, Vector2(0.25, 0.1), 0.7, Palette.IRON).commit())
		add_child(Models.glow(Vector3.UP * 0.95, 0.16, COLOURS.get(object.kind, Palette.GHOST)))
		add_child(Models.label(object.id, 1.35))


func _ready() -> void:
	set_physics_process(_object.kind == "laser")


func _physics_process(_delta: float) -> void:
	visible = _level.is_laser_on(_object.id)


## A passage can be used again.
func spend() -> void:
	visible = _object.kind not in COLOURS
