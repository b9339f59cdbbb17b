class_name Menus
extends MenuPanel
## The contents of each menu: pause, quest log, dialogue, shop, victory and death.

const LEVEL_FILES := "*.json, *.tmx, *.tmj, *.ldtk, *.tscn, *.unity ; Levels"

var _main: Main
var _file_dialog := FileDialog.new()


func _init(main: Main) -> void:
	super()
	_main = main
	_file_dialog.access = FileDialog.ACCESS_FILESYSTEM
	_file_dialog.file_mode = FileDialog.FILE_MODE_OPEN_FILE
	_file_dialog.filters = [LEVEL_FILES]
	_file_dialog.file_selected.connect(main.play_file)
	add_child(_file_dialog)


func _input(event: InputEvent) -> void:
	var is_the_log := event.is_action_pressed("log")
	if not (is_the_log or event.is_action_pressed("pause")) or _file_dialog.visible:
		return
	get_viewport().set_input_as_handled()
	if visible and is_closable:
		_resume()
	elif not visible and is_the_log:
		show_log()
	elif not visible:
		show_pause()


## Shows a message. Await the call to continue when the player has closed it.
func tell(title: String, text: String) -> void:
	open(title, text)
	add_button("Close", close)
	await closed


## Shows a message that the player cannot close, such as a loading screen.
func wait(title: String, text: String) -> void:
	open(title, text, false)


func show_pause() -> void:
	open("Paused")
	add_text(Controls.HELP, 15)
	add_button("Resume", _resume)
	for entry: Dictionary in JSON.parse_string(_main.rules.get_settings()):
		add_slider(
			Style.sentence(entry.setting),
			entry.range,
			entry.value,
			_change_setting.bind(entry.setting)
		)
	add_button("Quests and achievements", show_log)
	add_button("Play a level file", _file_dialog.popup_centered_ratio.bind(0.7))
	if _main.location is not Yard:
		add_button("Give up and go home", _main.go_home)
	add_button("Save and quit", _main.quit)


func show_log() -> void:
	var entries: Dictionary = JSON.parse_string(_main.rules.get_log())
	open("Quests", "Nobody has given you work yet." if entries.quests.is_empty() else "")
	_add_entries(entries.quests, Palette.STONE, Palette.PAPER)
	add_row(Style.label("Achievements", 28, Palette.FLAME))
	_add_entries(entries.achievements, Palette.GOLD, Palette.STONE)
	add_button("Close", _resume)


func show_talk(person: String) -> void:
	var talk: Dictionary = JSON.parse_string(_main.rules.talk(person))
	open(Style.sentence(talk.name), talk.line)
	if talk.offer != null:
		add_button("Accept: " + talk.offer, _accept.bind(person))
	if talk.has_a_shop:
		add_button("Show me your wares", show_shop)
	add_button("Goodbye", _resume)


func show_shop() -> void:
	open("The Chandler's shop", "You have %d gold." % _main.rules.get_state().gold)
	for ware: Dictionary in JSON.parse_string(_main.rules.get_wares()):
		var terms: String = "%d gold" % ware.price if ware.refusal == null else ware.refusal
		add_button("%s (%s)" % [ware.label, terms], _buy.bind(ware.ware), ware.refusal == null)
	add_button("Goodbye", _resume)


## Shows the result of a level. [param visit] is from Rules.get_raid().
func show_victory(visit: Dictionary, leads_deeper: bool) -> void:
	var sightings := "Sentries noticed you %d times." % visit.times_seen
	if visit.times_seen < 2:
		sightings = ["Nobody noticed you.", "A sentry noticed you once."][visit.times_seen]
	var summary := "It took %d s, and you earned %d gold. %s" % [visit.time, visit.gold, sightings]
	open("Through the gate", summary, false)
	_add_notices()
	if leads_deeper:
		add_button("Go deeper", _main.descend)
	add_button("Go home", _main.go_home)


func show_death() -> void:
	open("The sentries have you", "Moth drags you back to the yard.", false)
	_add_notices()
	add_button("Go home", _main.go_home)


func _add_notices() -> void:
	for notice in _main.rules.take_notices():
		add_text(notice, 17, Palette.GHOST)


## Adds a line for each quest or achievement, coloured by whether it is done.
func _add_entries(entries: Array, done_colour: Color, open_colour: Color) -> void:
	for entry: Dictionary in entries:
		add_text(
			"%s: %s" % [entry.title, entry.status],
			16,
			done_colour if entry.is_done else open_colour
		)


func _resume() -> void:
	_main.rules.save()
	close()


func _accept(person: String) -> void:
	_main.rules.accept(person)
	_resume()


func _buy(ware: String) -> void:
	if _main.rules.buy(ware):
		_main.sounds.play("chime")
		_main.rules.save()
	show_shop()


func _change_setting(value: float, setting: String) -> void:
	_main.rules.set_setting(setting, value)
	_main.sounds.set_volume(_main.rules.get_setting("volume"))
