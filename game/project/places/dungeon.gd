class_name Dungeon
extends Place
## A guarded level, generated or from a file.

## What the low walls are called that let him crouch behind furniture.
const BEHIND_FURNITURE := "behind furniture"
const FURNITURE: Array[String] = ["desk", "table", "bunk", "window"]
const CROUCH_SPEED := 1.4
const CONE_DISTANCE := 12.0
const TUNING := {"companion_pace": 1.5}

var enemies: Array[Enemy] = []
var hint: Hint
var moth: Moth

var _venue := ""
var _objects := {}


## A generated map with what this game adds. That only hides him more, so its plan stays valid.
static func furnished(bare: GhostrunMap) -> GhostrunMap:
	var low_walls := []
	for area in bare.get_areas():
		if area.kind == "fence" and area.name in FURNITURE:
			low_walls.append({"polygon": area.outline, "meta": {"name": BEHIND_FURNITURE}})
	return bare.with({"player": {"crouch_speed": CROUCH_SPEED}, "low_walls": low_walls})


func _init(owner_of_all: Main, its_map: GhostrunMap, venue: String, its_title: String) -> void:
	super(owner_of_all, its_map)
	_venue = venue
	title = its_title
	# Only generated rooms have lanterns.
	var ambient := Color("59647f") if venue == "dungeon" else Color("a39c98")
	light(Color("070b14"), Color("1d3442"), Color("435572"), ambient)
	level.tuning = TUNING
	level.cone_distance = CONE_DISTANCE
	level.guard_added.connect(_embody)
	level.acted.connect(_on_acted)
	level.finished.connect(_on_finished, CONNECT_DEFERRED)
	hint = Hint.new(self)
	moth = Moth.new(self)
	add_child(hint)
	put(moth, flat(player.position))


func _ready() -> void:
	var are_invulnerable: Array[bool] = []
	for guard in map.get_guards():
		are_invulnerable.append(guard.invulnerable)
	main.rules.enter(_venue, are_invulnerable)
	_strew()
	await level.started
	_face_the_open()


func objective() -> String:
	var errand := level.get_errand() if level.carried == null else "put the body down"
	return "Reach the far gate" if errand.is_empty() else "First " + errand


## A guard has struck at the player.
func strike(guard: GhostrunGuard) -> bool:
	if main.rules.suffer(guard.index, player.footing) == 0.0:
		return false
	main.sounds.play("hurt")
	main.hud.flinch()
	if main.rules.get_state().health == 0.0:
		main.leave(false)
		main.menus.show_death()
	return true


func _face_the_open() -> void:
	var eye := player.gaze().origin
	for distance: float in [12.0, 8.0, 5.0, 3.0]:
		for target in Mesher.ring(flat(eye), distance, 24):
			if is_clear(eye, lifted(target, eye.y)):
				face(target)
				return


func _strew() -> void:
	var caches: Array[Vector2] = []
	for object in map.get_objects():
		if object.kind == "exit":
			put(Gate.new("Onward"), object.at)
		elif object.kind == "loot":
			caches.append(object.at)
		else:
			var prop := Prop.new(level, object)
			_objects.get_or_add(object.id, []).append(prop)
			put(prop, object.at)
	var spots := map.get_areas().filter(
		func(it: Dictionary) -> bool: return it.kind == "hiding_spot"
	)
	for index in range(0, spots.size(), 3):
		caches.append(Mesher.middle_of(spots[index].parts[0]))
	for index in caches.size():
		var is_the_cog := index == 0 and main.rules.has_a_cog_to_find()
		put(Pickup.new(self, "cog" if is_the_cog else "ammunition"), caches[index])


func _embody(guard: GhostrunGuard) -> void:
	enemies.append(Enemy.new(self, guard))
	guard.body.add_child(enemies[-1])


func _on_acted(deed: Dictionary) -> void:
	match deed.action:
		"takedown":
			main.rules.take_down(deed.guard.index)
		"hide":
			main.rules.hide(deed.guard.index)
		"use":
			main.rules.heal(deed.health)
			main.sounds.play("chime")
			for prop: Prop in _objects.get(deed.object, []):
				prop.spend()
	if "guard" in deed:
		enemies[deed.guard.index].show_body(deed.action != "hide")
	if "emerges" in deed:
		moth.companion.jump_to(deed.emerges)


func _on_finished() -> void:
	if main.rules.get_state().health > 0.0:
		var raid := main.rules.get_raid()
		main.leave(true)
		main.sounds.play("chime")
		main.menus.show_victory(raid, _venue == "dungeon")
