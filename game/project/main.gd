class_name Main
extends Node
## The root of the game. It owns the rules, the sounds and the user interface, and moves the player
## between locations: the yard, generated dungeons and level files.

## Emitted when the player has entered a location and its guards are running.
signal arrived

## How many seconds the generator may spend looking for a dungeon of the requested difficulty.
const GENERATOR_BUDGET := 8.0
## How many seeds are tried before the game gives up on generating a dungeon.
const MAX_GENERATOR_TRIES := 3
## A level file is scaled so that the player walks at this speed, in metres per second.
const WALK_SPEED := 2.5
## The keys that are removed from a level file. The game has its own weapons, noises and combat, and
## no time limit, so the hint must not rely on the file's.
const REMOVED_RULES := {
	"player": {"weapons": null, "noisemakers": null}, "rules": {"combat": null, "time_limit": null}
}

var arguments := Arguments.new(OS.get_cmdline_user_args())
## The game's rules and the player's progress. The class is defined in game/native.
var rules: Rules
## The location that the player is in.
var location: Location
var sounds: Sounds
var hud: Hud
var menus: Menus


func _ready() -> void:
	if not arguments.error.is_empty():
		printerr("error: %s\n%s" % [arguments.error, Arguments.USAGE])
		get_tree().quit(2)
		return
	Controls.register()
	rules = Rules.open(arguments.save, arguments.new_game_seed)
	sounds = Sounds.new()
	hud = Hud.new(self)
	menus = Menus.new(self)
	for part: Node in [sounds, hud, menus]:
		add_child(part)
	sounds.set_volume(rules.get_setting("volume"))
	await go_home()
	if not rules.trouble.is_empty():
		printerr(rules.trouble)
		await menus.tell("A new game", rules.trouble)
	if not arguments.level.is_empty():
		play_file(arguments.level)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST and rules != null:
		rules.save()


func go_home() -> void:
	await enter(Yard.new(self))


## Generates the next dungeon and enters it. If generation fails, the player returns to the yard.
func descend() -> void:
	var request := rules.get_order()
	menus.wait(
		"Depth %d" % request.depth, "The gate is looking for a floor that can be beaten unseen..."
	)
	request.challenge.budget = GENERATOR_BUDGET
	var map: GhostrunMap
	for _try in MAX_GENERATOR_TRIES:
		var task := GhostrunMap.generate(request.dungeon, request.challenge)
		while not task.is_done():
			await get_tree().process_frame
		map = task.get_result()
		if map.get_error().is_empty():
			var title := "Depth %d, seed %d" % [request.depth, request.challenge.seed]
			await enter(Dungeon.new(self, Dungeon.with_crouch_cover(map), "dungeon", title))
			return
		# Change only the high bits. The low 48 bits hold the game's seed and the depth.
		request.challenge.seed += 1 << 48
	await go_home()
	menus.tell("The gate stays dark", map.get_error())


## Enters a level file, or shows why it cannot be played.
func play_file(path: String) -> void:
	var map := GhostrunMap.from_file(path).with(REMOVED_RULES).with_scale(1.0)
	if map.get_error().is_empty():
		map = map.with_scale(WALK_SPEED / map.get_player().speed)
	if map.get_error().is_empty():
		await enter(Dungeon.new(self, map, "file", path.get_file()))
	else:
		printerr(map.get_error())
		menus.tell("That level cannot be played", map.get_error())


## Replaces the current location with [param next]. An unfinished visit counts as giving up.
func enter(next: Location) -> void:
	if location != null:
		leave(false)
		remove_child(location)
		location.queue_free()
	location = next
	location.level.failed.connect(_on_failed, CONNECT_DEFERRED)
	add_child(location)
	hud.show_location(location)
	await location.level.started
	menus.close()
	arrived.emit()


## Ends the visit, sets the next dungeon's difficulty from the player's performance, and saves.
func leave(has_won: bool) -> void:
	var performance := rules.leave(has_won, location.map.get_answer().get("duration", 0.0))
	if not performance.is_empty():
		var difficulty: float = rules.get_order().challenge.difficulty
		rules.set_difficulty(GhostrunMap.next_difficulty(difficulty, performance))
	rules.save()


func quit() -> void:
	rules.save()
	get_tree().quit()


func _on_failed(reason: String) -> void:
	await go_home()
	menus.tell("That level cannot be played", reason)
