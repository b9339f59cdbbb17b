class_name Prop
extends Node3D
## The model of an object in a level file, such as an item, a switch, a passage or a laser.

## The colour of each kind of object that can be used only once.
const SINGLE_USE_COLOURS := {
	"item": Palette.GOLD,
	"switch": Palette.VERDIGRIS,
	"health_pack": Palette.ALARM,
	"distraction": Palette.COPPER,
}

var _level: GhostrunLevel
## The object's entry in GhostrunMap.get_objects().
var _object := {}


func _init(level: GhostrunLevel, object: Dictionary) -> void:
	_level = level
	_object = object
	if object.kind == "laser":
		var beam: Vector2 = object.to - object.at
		var size := Vector3(beam.length(), 0.025, 0.025)
		var builder := MeshBuilder.new()
		for height: float in [0.4, 1.0, 1.6]:
			builder.box(Vector3(size.x / 2.0, height, 0.0), size, Palette.ALARM)
		rotation.y = -beam.angle()
		add_child(builder.commit("glow"))
	else:
		add_child(
			MeshBuilder.new().cylinder(Vector3.ZERO, Vector2(0.25, 0.1), 0.7, Palette.IRON).commit()
		)
		add_child(
			Models.glow(Vector3.UP * 0.95, 0.16, SINGLE_USE_COLOURS.get(object.kind, Palette.GHOST))
		)
		add_child(Models.label(object.id, 1.35))


func _ready() -> void:
	set_physics_process(_object.kind == "laser")


func _physics_process(_delta: float) -> void:
	visible = _level.is_laser_on(_object.id)


## Hides a single-use object. Other objects, such as passages, stay visible.
func mark_used() -> void:
	visible = _object.kind not in SINGLE_USE_COLOURS
