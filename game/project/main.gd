class_name Main
extends Node
## Takes the player from place to place.

## A place has been entered, and its guards run.
signal arrived

## How long the generator may look for the difficulty, and how often it may try another seed.
const BUDGET := 8.0
const TRIES := 3
## A level file is scaled so that he walks this fast, whatever its units.
const WALK := 2.5
## The game has its own in place of these, so the hint must not count on them.
const OWN_RULES := {
	"player": {"weapons": null, "noisemakers": null}, "rules": {"combat": null, "time_limit": null}
}

var arguments := Arguments.new(OS.get_cmdline_user_args())
var rules: Rules
var place: Place
var sounds: Sounds
var hud: Hud
var menus: Menus


func _ready() -> void:
	if not arguments.error.is_empty():
		printerr("error: %s\n%s" % [arguments.error, Arguments.USAGE])
		get_tree().quit(2)
		return
	Controls.register()
	rules = Rules.open(arguments.save, arguments.first_seed)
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


func descend() -> void:
	var order := rules.get_order()
	menus.wait(
		"Depth %d" % order.depth, "The gate is looking for a floor that can be beaten unseen..."
	)
	order.challenge.budget = BUDGET
	var map: GhostrunMap
	for _try in TRIES:
		var task := GhostrunMap.generate(order.dungeon, order.challenge)
		while not task.is_done():
			await get_tree().process_frame
		map = task.get_result()
		if map.get_error().is_empty():
			var title := "Depth %d, seed %d" % [order.depth, order.challenge.seed]
			await enter(Dungeon.new(self, Dungeon.furnished(map), "dungeon", title))
			return
		order.challenge.seed += 1 << 48
	await go_home()
	menus.tell("The gate stays dark", map.get_error())


func play_file(path: String) -> void:
	var map := GhostrunMap.from_file(path).with(OWN_RULES).with_scale(1.0)
	if map.get_error().is_empty():
		map = map.with_scale(WALK / map.get_player().speed)
	if map.get_error().is_empty():
		await enter(Dungeon.new(self, map, "file", path.get_file()))
	else:
		printerr(map.get_error())
		menus.tell("That level cannot be played", map.get_error())


func enter(next: Place) -> void:
	if place != null:
		leave(false)
		remove_child(place)
		place.queue_free()
	place = next
	place.level.failed.connect(_on_failed, CONNECT_DEFERRED)
	add_child(place)
	hud.show_place(place)
	await place.level.started
	menus.close()
	arrived.emit()


## Ends the visit, lets how he did decide the next dungeon, and saves.
func leave(has_won: bool) -> void:
	var performance := rules.leave(has_won, place.map.get_answer().get("duration", 0.0))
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
