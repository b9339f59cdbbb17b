class_name Location
extends Node3D
## The base class of the yard and the dungeons: a map with its geometry, its lights, the player and
## the GhostrunLevel that runs it.

## The group of everything that weapons can hit. Each member has `take_hit(weapon)`, and has its
## origin at its centre.
const HITTABLE_GROUP := &"hittable"
## Metres added to the player's reach, because a person cannot steer as exactly as a plan.
const SLACK := 0.6
const LANTERN_HEIGHT := 3.0

var main: Main
var map: GhostrunMap
var title := ""
var level := GhostrunLevel.new()
var player: Player
var geometry: LevelGeometry


## Projects a point onto the floor plane.
static func to_2d(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z)


## Returns the point at [param height] above a position on the floor plane.
static func to_3d(point: Vector2, height := 0.0) -> Vector3:
	return Vector3(point.x, height, point.y)


func _init(main_node: Main, location_map: GhostrunMap) -> void:
	main = main_node
	map = location_map
	geometry = LevelGeometry.new(map)
	player = Player.new(self)
	level.map = map
	level.player = player
	level.slack = SLACK
	level.door_opened.connect(geometry.open_door)
	for part: Node in [geometry, player, level]:
		add_child(part)
	for room: Dictionary in map.get_areas().filter(
		func(area: Dictionary) -> bool: return area.kind == "room"
	):
		var middle := MeshBuilder.centre_of(room.outline)
		var light_range: float = middle.distance_to(room.outline[0]) + LANTERN_HEIGHT
		put(Models.lantern(light_range), middle, LANTERN_HEIGHT)


## Returns the objective that the HUD shows.
func objective() -> String:
	return ""


## Adds a node at a position on the floor plane.
func put(node: Node3D, at: Vector2, height := 0.0) -> void:
	node.position = to_3d(at, height)
	add_child(node)


## Turns the player towards [param target].
func face(target: Vector2) -> void:
	main.rules.face(-(target - to_2d(player.position)).angle() - PI / 2.0)


## Makes a noise that guards can hear. [param noise] is a name in the rules, such as "rifle".
func make_noise(at: Vector3, noise: String) -> void:
	level.make_noise(at, Rules.get_earshot(noise))


## Whether the line between two points is free of walls and other solid geometry.
func is_clear(from: Vector3, to: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(from, to, LevelGeometry.SOLID_LAYER)
	return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


## Returns the hittable nodes within [param radius] that have a clear line to [param centre], the
## nearest first.
func hittable_near(centre: Vector3, radius: float) -> Array[Node]:
	var distance := func(node: Node3D) -> float:
		return to_2d(node.global_position - centre).length()
	var near := get_tree().get_nodes_in_group(HITTABLE_GROUP).filter(
		func(node: Node3D) -> bool:
			return distance.call(node) <= radius and is_clear(centre, node.global_position)
	)
	near.sort_custom(func(a: Node3D, b: Node3D) -> bool: return distance.call(a) < distance.call(b))
	return near


## Adds the sky, fog, ambient light and the sun, which is the only light that casts shadows.
func add_lighting(zenith: Color, horizon: Color, sun: Color, ambient: Color) -> void:
	var environment := Environment.new()
	environment.background_mode = Environment.BG_SKY
	environment.sky = Sky.new()
	environment.sky.sky_material = ProceduralSkyMaterial.new()
	environment.sky.sky_material.sky_top_color = zenith
	environment.sky.sky_material.sky_horizon_color = horizon
	environment.sky.sky_material.ground_horizon_color = horizon
	environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	environment.ambient_light_color = ambient
	environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	environment.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	environment.fog_enabled = true
	environment.fog_light_color = horizon.darkened(0.3)
	environment.fog_density = 0.01
	environment.fog_sky_affect = 0.0
	var world := WorldEnvironment.new()
	world.environment = environment
	add_child(world)
	var sunlight := DirectionalLight3D.new()
	sunlight.light_color = sun
	sunlight.rotation_degrees = Vector3(-52.0, 35.0, 0.0)
	sunlight.shadow_enabled = true
	sunlight.directional_shadow_max_distance = 45.0
	add_child(sunlight)
