class_name Hud
extends Control
## The heads-up display: health, ammunition, gold, notices, the "use" prompt, the crosshair and the
## minimap.

## The distance from the edge of the screen, in pixels.
const MARGIN := 20
## How long a notice is shown, in seconds.
const NOTICE_TIME := 5.0
const MAX_NOTICES := 5
const NOTICE_WIDTH := 520.0

var health := ProgressBar.new()
var ammunition := Style.label("", 30)
var prompt := Style.label("", 20, Palette.FLAME)
var notices := VBoxContainer.new()
var crosshair := Crosshair.new()
var minimap := Minimap.new()

var _main: Main
var _health_text := Style.label("")
var _gold := Style.label("", 18, Palette.GOLD)
var _title := Style.label("", 22, Palette.FLAME)
var _objective := Style.label("")
var _help := Style.label(Controls.HELP, 14)
var _damage_flash := ColorRect.new()


func _init(main: Main) -> void:
	_main = main
	theme = Style.theme()
	mouse_filter = MOUSE_FILTER_IGNORE
	physics_interpolation_mode = PHYSICS_INTERPOLATION_MODE_OFF
	set_anchors_preset(PRESET_FULL_RECT)
	_damage_flash.color = Color(Palette.ALARM, 0.0)
	for overlay: Control in [_damage_flash, crosshair]:
		overlay.set_anchors_preset(PRESET_FULL_RECT)
		add_child(overlay)
	health.custom_minimum_size = Vector2(240.0, 16.0)
	health.show_percentage = false
	_add_column([_title, _objective, notices], PRESET_TOP_LEFT)
	_add_column([minimap], PRESET_TOP_RIGHT)
	_add_column([_gold, _health_text, health], PRESET_BOTTOM_LEFT)
	_add_column([ammunition], PRESET_BOTTOM_RIGHT)
	_add_column([prompt, _help], PRESET_CENTER_BOTTOM)
	prompt.custom_minimum_size.y = 170.0
	prompt.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	_help.horizontal_alignment = HORIZONTAL_ALIGNMENT_CENTER
	ammunition.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	for control: Control in find_children("*", "Control", true, false):
		control.mouse_filter = MOUSE_FILTER_IGNORE


func _physics_process(delta: float) -> void:
	var location := _main.location
	var state := _main.rules.get_state()
	health.max_value = state.full_health
	health.value = state.health
	_health_text.text = "Health %d / %d" % [state.health, state.full_health]
	_gold.text = "%d gold" % state.gold
	var grenade := "Grenade\n" if state.has_grenade else ""
	ammunition.text = "%s%d / %d" % [grenade, state.loaded, state.spare]
	var clock := "   %d s" % location.level.get_time() if location is Dungeon else ""
	_objective.text = location.objective() + clock
	var use_prompt := location.player.interactor.prompt()
	prompt.text = "" if use_prompt.is_empty() else "[F] " + use_prompt
	_damage_flash.color.a = move_toward(_damage_flash.color.a, 0.0, delta)
	for notice in _main.rules.take_notices():
		notify(notice)


func show_location(location: Location) -> void:
	_title.text = location.title
	_help.modulate.a = 1.0 if location is Yard else 0.0
	crosshair.location = location
	minimap.show_location(location)


## Shows a notice, unless the same text is already on screen.
func notify(text: String) -> void:
	if notices.get_children().any(func(label: Label) -> bool: return label.text == text):
		return
	var notice := Style.label(text, 17, Palette.GHOST)
	notice.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	notice.custom_minimum_size.x = NOTICE_WIDTH
	notices.add_child(notice)
	notice.create_tween().tween_callback(notice.queue_free).set_delay(NOTICE_TIME)
	if notices.get_child_count() > MAX_NOTICES:
		notices.get_child(0).free()


## Flashes the screen red.
func flash_damage() -> void:
	_damage_flash.color.a = 0.3


## Stacks the controls at a corner or an edge of the screen.
func _add_column(controls: Array[Control], corner: LayoutPreset) -> void:
	var column := VBoxContainer.new()
	column.add_theme_constant_override("separation", 3)
	for control in controls:
		column.add_child(control)
	add_child(column)
	column.set_anchors_preset(corner)
	# An anchor is 0, 0.5 or 1. The column grows, and is offset, away from the edge that it is on.
	var growths: Array[GrowDirection] = [
		GROW_DIRECTION_END, GROW_DIRECTION_BOTH, GROW_DIRECTION_BEGIN
	]
	column.grow_horizontal = growths[int(2.0 * column.anchor_left)]
	column.grow_vertical = growths[int(2.0 * column.anchor_top)]
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		column.set_offset(side, MARGIN * (1.0 - 2.0 * column.get_anchor(side)))
