class_name Menus
extends Sheet
## What each menu says and offers.

const LEVEL_FILES := "*.json, *.tmx, *.tmj, *.ldtk, *.tscn, *.unity ; Levels"

var _main: Main
var _files := FileDialog.new()


func _init(main: Main) -> void:
	super()
	_main = main
	_files.access = FileDialog.ACCESS_FILESYSTEM
	_files.file_mode = FileDialog.FILE_MODE_OPEN_FILE
	_files.filters = [LEVEL_FILES]
	_files.file_selected.connect(main.play_file)
	add_child(_files)


func _input(event: InputEvent) -> void:
	var is_the_log := event.is_action_pressed("log")
	if not (is_the_log or event.is_action_pressed("pause")) or _files.visible:
		return
	get_viewport().set_input_as_handled()
	if visible and is_optional:
		_resume()
	elif not visible and is_the_log:
		show_log()
	elif not visible:
		show_pause()


## Await it to go on when it has been read.
func tell(title: String, text: String) -> void:
	open(title, text)
	add_button("Close", close)
	await closed


func wait(title: String, text: String) -> void:
	open(title, text, false)


func show_pause() -> void:
	open("Paused")
	add_text(Controls.HELP, 15)
	add_button("Resume", _resume)
	for it: Dictionary in JSON.parse_string(_main.rules.get_settings()):
		add_slider(Style.sentence(it.setting), it.range, it.value, _adjust.bind(it.setting))
	add_button("Quests and achievements", show_log)
	add_button("Play a level file", _files.popup_centered_ratio.bind(0.7))
	if _main.place is not Yard:
		add_button("Give up and go home", _main.go_home)
	add_button("Save and quit", _main.quit)


func show_log() -> void:
	var entries: Dictionary = JSON.parse_string(_main.rules.get_log())
	open("Quests", "Nobody has given you work yet." if entries.quests.is_empty() else "")
	_list(entries.quests, Palette.STONE, Palette.PAPER)
	add_row(Style.label("Achievements", 28, Palette.FLAME))
	_list(entries.achievements, Palette.GOLD, Palette.STONE)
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


func show_victory(raid: Dictionary, leads_deeper: bool) -> void:
	var sightings := "Sentries noticed you %d times." % raid.times_seen
	if raid.times_seen < 2:
		sightings = ["Nobody noticed you.", "A sentry noticed you once."][raid.times_seen]
	var account := "It took %d s, and you earned %d gold. %s" % [raid.time, raid.gold, sightings]
	open("Through the gate", account, false)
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


func _list(entries: Array, done: Color, open_colour: Color) -> void:
	for entry: Dictionary in entries:
		add_text("%s: %s" % [entry.title, entry.status], 16, done if entry.is_done else open_colour)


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


func _adjust(value: float, setting: String) -> void:
	_main.rules.set_setting(setting, value)
	_main.sounds.set_volume(_main.rules.get_setting("volume"))
