class_name Dungeon
extends Location
## A location with guards: a generated dungeon or a level file.

## The name of the low walls that with_crouch_cover() adds. They have no model of their own, because
## the furniture is drawn in the same spot.
const BEHIND_FURNITURE := "behind furniture"
## The names of the generator's fences that the player can crouch behind.
const FURNITURE: Array[String] = ["desk", "table", "bunk", "window"]
## In metres per second.
const CROUCH_SPEED := 1.4
## Only the vision cones within this many metres of the player are drawn.
const CONE_DISTANCE := 12.0
const TUNING := {"companion_pace": 1.5}

## The enemy of each guard, by the guard's index.
var enemies: Array[Enemy] = []
var hint: Hint
var moth: Moth

## "dungeon" for a generated dungeon, and "file" for a level file.
var _kind := ""
## The props of each object of the map, by the object's id.
var _props := {}


## Returns a copy of a generated map in which the player can crouch behind furniture. That only adds
## cover, so the generator's plan stays valid.
static func with_crouch_cover(generated: GhostrunMap) -> GhostrunMap:
	var low_walls := []
	for area in generated.get_areas():
		if area.kind == "fence" and area.name in FURNITURE:
			low_walls.append({"polygon": area.outline, "meta": {"name": BEHIND_FURNITURE}})
	return generated.with({"player": {"crouch_speed": CROUCH_SPEED}, "low_walls": low_walls})


func _init(
	main_node: Main, location_map: GhostrunMap, kind: String, location_title: String
) -> void:
	super(main_node, location_map)
	_kind = kind
	title = location_title
	# Only generated rooms have lanterns, so a level file needs brighter ambient light.
	var ambient := Color("59647f") if kind == "dungeon" else Color("a39c98")
	add_lighting(Color("070b14"), Color("1d3442"), Color("435572"), ambient)
	level.tuning = TUNING
	level.cone_distance = CONE_DISTANCE
	level.guard_added.connect(_add_enemy)
	level.acted.connect(_on_acted)
	level.finished.connect(_on_finished, CONNECT_DEFERRED)
	hint = Hint.new(self)
	moth = Moth.new(self)
	add_child(hint)
	put(moth, to_2d(player.position))


func _ready() -> void:
	var are_invulnerable: Array[bool] = []
	for guard in map.get_guards():
		are_invulnerable.append(guard.invulnerable)
	main.rules.enter(_kind, are_invulnerable)
	_add_objects()
	await level.started
	_face_open_space()


func objective() -> String:
	var remaining := level.get_errand() if level.carried == null else "put the body down"
	return "Reach the far gate" if remaining.is_empty() else "First " + remaining


## Applies a guard's attack to the player. Returns whether it did any damage.
func attack_player(guard: GhostrunGuard) -> bool:
	if main.rules.suffer(guard.index, player.standing_height) == 0.0:
		return false
	main.sounds.play("hurt")
	main.hud.flash_damage()
	if main.rules.get_state().health == 0.0:
		main.leave(false)
		main.menus.show_death()
	return true


## Turns the player towards a long clear view, so that a level does not begin with a wall in view.
func _face_open_space() -> void:
	var eye := player.eye_transform().origin
	for distance: float in [12.0, 8.0, 5.0, 3.0]:
		for target in MeshBuilder.ring(to_2d(eye), distance, 24):
			if is_clear(eye, to_3d(target, eye.y)):
				face(target)
				return


## Adds the gates, props and pickups. A pickup goes at each loot spot and in every third hiding
## spot.
func _add_objects() -> void:
	var pickup_spots: Array[Vector2] = []
	for object in map.get_objects():
		if object.kind == "exit":
			put(Gate.new("Onward"), object.at)
		elif object.kind == "loot":
			pickup_spots.append(object.at)
		else:
			var prop := Prop.new(level, object)
			_props.get_or_add(object.id, []).append(prop)
			put(prop, object.at)
	var spots := map.get_areas().filter(
		func(area: Dictionary) -> bool: return area.kind == "hiding_spot"
	)
	for index in range(0, spots.size(), 3):
		pickup_spots.append(MeshBuilder.centre_of(spots[index].parts[0]))
	for index in pickup_spots.size():
		var is_the_cog := index == 0 and main.rules.has_a_cog_to_find()
		put(Pickup.new(self, "cog" if is_the_cog else "ammunition"), pickup_spots[index])


func _add_enemy(guard: GhostrunGuard) -> void:
	enemies.append(Enemy.new(self, guard))
	guard.body.add_child(enemies[-1])


## Passes an action that the level has allowed on to the rules, the models and the companion.
func _on_acted(action: Dictionary) -> void:
	match action.action:
		"takedown":
			main.rules.take_down(action.guard.index)
		"hide":
			main.rules.hide(action.guard.index)
		"use":
			main.rules.heal(action.health)
			main.sounds.play("chime")
			for prop: Prop in _props.get(action.object, []):
				prop.mark_used()
	if "guard" in action:
		enemies[action.guard.index].show_body(action.action != "hide")
	if "emerges" in action:
		moth.companion.jump_to(action.emerges)


func _on_finished() -> void:
	if main.rules.get_state().health > 0.0:
		var visit := main.rules.get_raid()
		main.leave(true)
		main.sounds.play("chime")
		main.menus.show_victory(visit, _kind == "dungeon")
