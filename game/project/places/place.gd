class_name Place
extends Node3D
## A map, built and lit, with the player in it.

## Each member has `suffer(weapon)`, and is placed at its middle.
const HITTABLE := &"hittable"
## Nobody can steer onto a point, as a plan does.
const SLACK := 0.6
const LANTERN_HEIGHT := 3.0

var main: Main
var map: GhostrunMap
var title := ""
var level := GhostrunLevel.new()
var player: Player
var masonry: Masonry


static func flat(place: Vector3) -> Vector2:
	return Vector2(place.x, place.z)


static func lifted(place: Vector2, height := 0.0) -> Vector3:
	return Vector3(place.x, height, place.y)


func _init(owner_of_all: Main, its_map: GhostrunMap) -> void:
	main = owner_of_all
	map = its_map
	masonry = Masonry.new(map)
	player = Player.new(self)
	level.map = map
	level.player = player
	level.slack = SLACK
	level.door_opened.connect(masonry.open_door)
	for part: Node in [masonry, player, level]:
		add_child(part)
	for room: Dictionary in map.get_areas().filter(
		func(it: Dictionary) -> bool: return it.kind == "room"
	):
		var middle := Mesher.middle_of(room.outline)
		var reach: float = middle.distance_to(room.outline[0]) + LANTERN_HEIGHT
		put(Models.lantern(reach), middle, LANTERN_HEIGHT)


## What the display says that he is here for.
func objective() -> String:
	return ""


func put(node: Node3D, at: Vector2, height := 0.0) -> void:
	node.position = lifted(at, height)
	add_child(node)


func face(target: Vector2) -> void:
	main.rules.face(-(target - flat(player.position)).angle() - PI / 2.0)


func make_noise(at: Vector3, noise: String) -> void:
	level.make_noise(at, Rules.get_earshot(noise))


## Whether no wall is in the way.
func is_clear(from: Vector3, to: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(from, to, Masonry.SOLID)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## Those that are in the open from [param centre], the nearest first.
func hittable_near(centre: Vector3, radius: float) -> Array[Node]:
	var distance := func(it: Node3D) -> float: return flat(it.global_position - centre).length()
	var near := get_tree().get_nodes_in_group(HITTABLE).filter(
		func(it: Node3D) -> bool:
			return distance.call(it) <= radius and is_clear(centre, it.global_position)
	)
	near.sort_custom(func(a: Node3D, b: Node3D) -> bool: return distance.call(a) < distance.call(b))
	return near


## The sky is from [param horizon] to [param zenith], and the one shadow is cast by [param sun].
func light(zenith: Color, horizon: Color, sun: Color, ambient: Color) -> void:
	var air := Environment.new()
	air.background_mode = Environment.BG_SKY
	air.sky = Sky.new()
	air.sky.sky_material = ProceduralSkyMaterial.new()
	air.sky.sky_material.sky_top_color = zenith
	air.sky.sky_material.sky_horizon_color = horizon
	air.sky.sky_material.ground_horizon_color = horizon
	air.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	air.ambient_light_color = ambient
	air.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	air.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	air.fog_enabled = true
	air.fog_light_color = horizon.darkened(0.3)
	air.fog_density = 0.01
	air.fog_sky_affect = 0.0
	var world := WorldEnvironment.new()
	world.environment = air
	add_child(world)
	var beam := DirectionalLight3D.new()
	beam.light_color = sun
	beam.rotation_degrees = Vector3(-52.0, 35.0, 0.0)
	beam.shadow_enabled = true
	beam.directional_shadow_max_distance = 45.0
	add_child(beam)
