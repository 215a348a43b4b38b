"""What `scree render` draws, against where geometry says that it must be."""

import numpy as np
import pytest
from pictures import (
    HEIGHT,
    SILHOUETTE,
    STILL_LIFE,
    WIDTH,
    Camera,
    centroid,
    darkness,
    picture,
    render,
    require_pictures,
    run_text,
    unit,
)
from PIL import Image

SPHERES = STILL_LIFE + 'grains.bed = { material = "m", file = "spheres.csv" }\n'
NO_LABELS = "labels={ legend = false, time = false, scale = false }"
WHITE_FLOOR = ["scenery.ground.shape.type=plane", "floor={ colour = 'white', grid = 0 }", NO_LABELS]
FROM_AFAR = Camera((0, -200, 0), (0, 0, 0), 0.02)  # 4 m high, and nearly without perspective


@pytest.fixture(scope="module", autouse=True)
def can_render(scree):
    require_pictures(scree)


@pytest.fixture(scope="module")
def ball(scree):
    """Of radius 1, at a height of 2."""
    return run_text(scree, SPHERES, spheres=["x,y,z,r", "0,0,2,1"])


def square_metres(light):
    return darkness(light).sum() * (200 / FROM_AFAR.focal_length) ** 2


def test_a_spheres_outline_is_its_tangent_cone_with_soft_edges(scree, ball):
    camera = Camera((3, -4, 2), (0, 0, 2), 0.6)
    dark = darkness(picture(scree, ball, *SILHOUETTE, *camera.settings))
    radius = camera.focal_length * np.tan(np.arcsin(1 / 5))
    rows, columns = np.indices(dark.shape) + 0.5
    outside = np.hypot(columns - WIDTH / 2, rows - HEIGHT / 2) - radius
    assert (dark[outside < -1.2] == 1).all()
    assert (dark[outside > 1.2] == 0).all()
    assert dark[abs(outside) < 0.1] == pytest.approx(0.5, abs=0.25)
    assert dark.sum() == pytest.approx(np.pi * radius**2, rel=2e-3)


def test_the_scale_bar_is_as_long_as_it_says(scree, ball):
    bar = ["labels.scale=true", "--size=640x480"]
    dark = darkness(picture(scree, ball, *SILHOUETTE, *FROM_AFAR.settings, *bar))
    below_the_ball = dark[240:]
    # A metre is 120 pixels, and the bar is the first round length from a twelfth of the width on.
    assert (below_the_ball > 0.9).sum(axis=1).max() == pytest.approx(0.5 * 120, abs=1)


@pytest.mark.parametrize(("size", "away"), [(1e-5, 0), (1e-2, 1e5), (1e3, 0)])
def test_neither_scale_nor_distance_from_the_origin_changes_a_picture(scree, ball, size, away):
    other = run_text(scree, SPHERES, spheres=["x,y,z,r", f"{away},0,{2 * size},{size}"])

    def seen(folder, size, x):
        camera = Camera((x + 3 * size, -4 * size, 3 * size), (x, 0, 2 * size), 0.6)
        return picture(scree, folder, "labels.scale=false", *camera.settings)

    assert abs(seen(other, size, away) - seen(ball, 1, 0)).max() < 0.05


CUBE = [[x, y, z] for x in (-0.6, 0.6) for y in (-0.5, 0.5) for z in (-0.9, 0.9)]
LENS = 2 * np.arccos(0.5) - np.sqrt(3) / 2  # what two unit discs share, 1 apart

# Each with its area as seen along y, and then along z.
SOLIDS = {
    "box": ('{ type = "box", size = [1, 2, 3] }', 3, 2),
    "ellipsoid": ('{ type = "ellipsoid", radii = [1, 0.5, 1.5] }', 1.5 * np.pi, 0.5 * np.pi),
    "cylinder": ('{ type = "cylinder", radius = 1, length = 1.2 }', 2.4, np.pi),
    "capsule": ('{ type = "capsule", radius = 0.5, length = 2 }', 2 + np.pi / 4, np.pi / 4),
    "convex": (f'{{ type = "convex", points = {CUBE} }}', 2.16, 1.2),
    "two spheres": (
        '[{ type = "sphere", radius = 1 }, { type = "sphere", radius = 1, position = [0, 0, 1] }]',
        2 * np.pi - LENS,
        np.pi,
    ),
}
WALLS = {
    "tank": ('{ type = "tank", size = [2, 1, 1.5] }', 3, 2),
    "revolved": ('{ type = "revolved", profile = [[0.5, 0], [1.5, 1]] }', 2, 2 * np.pi),
}


@pytest.mark.parametrize("name", SOLIDS | WALLS)
def test_a_body_covers_the_area_of_its_shape_as_it_is_turned(scree, name):
    shape, upright, lying = (SOLIDS | WALLS)[name]
    scene = STILL_LIFE + f'body.it = {{ material = "m", fixed = true, shape = {shape} }}'
    for turn, area in (("[1, 0, 0, 0]", upright), ("[1, 1, 0, 0]", lying)):
        folder = run_text(scree, scene, f"body.it.orientation={turn}")
        light = picture(scree, folder, *SILHOUETTE, *FROM_AFAR.settings)
        assert square_metres(light) == pytest.approx(area, rel=0.02)


@pytest.mark.parametrize("name", SOLIDS)
def test_a_grain_covers_the_area_of_its_shape_times_its_scale_squared(scree, name):
    shape, area, _ = SOLIDS[name]
    layout = "{ origin = [0, 0, 0], spacing = [9, 9, 9], counts = [1, 1, 1] }"
    table = f'material = "m", shape = {shape}, scale = 0.8, layout = {layout}'
    folder = run_text(scree, STILL_LIFE + f"grains.it = {{ {table} }}")
    light = picture(scree, folder, *SILHOUETTE, *FROM_AFAR.settings)
    assert square_metres(light) == pytest.approx(0.64 * area, rel=0.02)


def test_scenery_from_a_mesh_file_is_drawn_and_drawn_anew_when_that_changes(scree, ball, tmp_path):
    look = tmp_path / "look.toml"
    look.write_text(
        '[scenery.sign]\nshape = { type = "mesh", file = "sign.obj" }\nposition = [-2, 0, -1]\n'
    )
    for width in (1, 2):
        (tmp_path / "sign.obj").write_text(f"v 0 0 0\nv {width} 0 0\nv 0 0 1.5\nf 1 2 3\n")
        words = [f"--look={look}", *SILHOUETTE, "group.bed.visible=false", *FROM_AFAR.settings]
        light = picture(scree, ball, *words)
        assert square_metres(light) == pytest.approx(0.75 * width, rel=0.02)
        middle = FROM_AFAR.project((-2 + width / 3, 0, -0.5))
        assert centroid(darkness(light)) == pytest.approx(middle, abs=0.2)


def test_a_shadow_falls_opposite_the_light_and_softens_as_that_grows(scree, ball):
    camera = Camera((-1.5, -0.001, 100), (-1.5, 0, 0), 0.03)

    def shadow(size):
        lamp = f"light={{ direction = [1, 0, 2], size = {size} }}"
        lighting = ["sky.strength=0", lamp, f"image.smooth={str(size > 0).lower()}"]
        return darkness(picture(scree, ball, *WHITE_FLOOR, *lighting, *camera.settings))

    # It is an ellipse about (-1, 0), with half axes of √5 / 2 and 1.
    sharp, soft = shadow(0), shadow(0.2)
    for angle in (2, 2.5, np.pi, 4):
        arm = np.array([np.sqrt(5) / 2 * np.cos(angle), np.sin(angle), 0])
        inside, edge, outside = ([-1, 0, 0] + share * arm for share in (0.95, 1, 1.05))
        assert camera.light_at(sharp, inside) > 0.8
        assert camera.light_at(sharp, outside) < 0.01
        assert camera.light_at(soft, edge) == pytest.approx(0.45, abs=0.12)
        assert camera.light_at(soft, outside) > 0.2


def test_a_matt_sphere_follows_lamberts_law(scree, ball):
    lamp = unit([1, -1, 1])
    camera = Camera((0, -200, 2), (0, 0, 2), 0.011)
    light = picture(
        scree,
        ball,
        f"light={{ direction = {lamp.tolist()}, size = 0, strength = 1 }}",
        "sky.strength=0",
        'group.bed={ colour = "white", roughness = 1, variation = 0 }',
        "labels.scale=false",
        *camera.settings,
    )
    for normal in map(unit, ([0, -1, 0], [1, -1, 0], [-1, -2, 0], [-1, -1, -1])):
        seen = camera.light_at(light, normal + [0, 0, 2])
        assert seen == pytest.approx(max(normal @ lamp, 0), abs=0.03)


def test_a_sphere_hides_the_sky_from_the_floor_by_its_solid_angle(scree, ball):
    camera = Camera((0, -100, 40), (0, 0, 0), 0.01)
    light = picture(scree, ball, *WHITE_FLOOR, "light=[]", "--samples=64", *camera.settings)
    # It fills (r / d)² of the floor's view. The floor is white, and shadows on it are faint.
    assert 1 - camera.light_at(light, (0, 0, 0)) == pytest.approx(0.9 * 0.65 / 4, abs=0.02)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ([], [(-1, -1), (-1, 1), (1, -1), (1, 1)]),
        (["--cut=half"], [(-1, 1), (1, 1)]),
        (["--cut=quarter"], [(-1, -1), (-1, 1), (1, 1)]),
        (["cut={ normal = [-1, 0, 0], point = [0.9, 0, 0] }"], [(1, -1), (1, 1)]),
    ],
)
def test_a_cut_takes_whole_grains_from_the_near_side(scree, words, kept):
    corners = [(-1, -1), (-1, 1), (1, -1), (1, 1)]
    folder = run_text(scree, SPHERES, spheres=["x,y,z,r", *(f"{x},{y},0,0.4" for x, y in corners)])
    camera = Camera((2, -6, 12), (0, 0, 0), 0.3)
    dark = darkness(picture(scree, folder, *SILHOUETTE, *camera.settings, *words))
    for x, y in corners:
        for offset in (-0.3, 0.3):
            assert camera.light_at(dark, (x + offset, y, 0)) == ((x, y) in kept)


@pytest.mark.parametrize(
    "shape",
    [
        '{ type = "tank", size = [3, 3, 6] }',
        '{ type = "revolved", profile = [[0, 0], [2, 0], [2, 6]] }',
        '{ type = "box", size = [9, 0.2, 9], position = [0, -1.5, 2] }',
        '{ type = "plane", normal = [0, 1, 0], position = [0, -1.01, 0] }',
    ],
)
def test_grains_show_through_what_holds_them_unless_the_look_says_not(scree, shape):
    scene = SPHERES + f'body.wall = {{ material = "m", fixed = true, shape = {shape} }}'
    folder = run_text(scree, scene, spheres=["x,y,z,r", "0,0,2,1"])
    camera = Camera((0, -20, 2), (0, 0, 2), 0.4)

    def redness(*words):
        light = picture(scree, folder, "group.bed.colour=#f00", *camera.settings, *words)
        red, green, _ = camera.light_at(light, (0, -1, 2))
        return red - green

    assert redness() > 0.5
    assert redness("group.wall.opacity=1") < 0.05
    assert (
        redness("group.wall.opacity=1", "cut={ normal = [0, -1, 0], point = [0, 0.1, 0] }") < 0.05
    )
    assert (
        redness("group.wall.opacity=1", "cut={ normal = [0, -1, 0], point = [0, -0.1, 0] }") > 0.2
    )


def test_what_is_not_active_is_not_drawn(scree):
    table = 'material = "m", fixed = true, shape = { type = "sphere", radius = 1 }'
    scene = STILL_LIFE + f'body.gate = {{ {table}, active = "t < 0.015" }}'
    folder = run_text(scree, scene, "time.end=0.04", "output.frame_interval=0.04")
    areas = [
        square_metres(picture(scree, folder, *SILHOUETTE, *FROM_AFAR.settings, frame=frame))
        for frame in (0, 1)
    ]
    assert areas == pytest.approx([np.pi, 0], rel=0.01)


def shares_of_red(scree, folder, places, *words, frame=0):
    """From 0 for the map's blue end to 1 for its red one. It mixes the roots of its colours."""
    words = ['colour.map=["#00f", "#f00"]', "group.*.roughness=1", "light=[]", NO_LABELS, *words]
    light = np.sqrt(picture(scree, folder, *FROM_AFAR.settings, *words, frame=frame))
    seen = np.array([FROM_AFAR.light_at(light, place) for place in places])
    return seen[:, 0] / (seen[:, 0] + seen[:, 2])


def test_colour_follows_speed_spin_radius_and_height(scree):
    rows = ["-1.5,0,-1,0.3,0,0,0,8,0,0", "0,0,0,0.4,0.6,0.8,0,0,6,0", "1.5,0,1,0.5,0,0,4,0,0,2"]
    folder = run_text(scree, SPHERES, spheres=["x,y,z,r,vx,vy,vz,wx,wy,wz", *rows])
    places = [(-1.5, 0, -1), (0, 0, 0), (1.5, 0, 1)]
    for words, shares in (
        (["--colour=speed"], [0, 0.25, 1]),
        (["--colour=speed", "colour.range=[0.1, 10]", "colour.log=true"], [0, 0.5, 0.8]),
        (["--color=spin"], [1, 0.75, 0.25]),
        (["--colour=radius"], [0, 0.5, 1]),
        (["--colour=height", "colour.range=[-3, 1]"], [0.5, 0.75, 1]),
    ):
        assert shares_of_red(scree, folder, places, *words) == pytest.approx(shares, abs=0.02)


def test_a_grain_keeps_the_colour_of_the_layer_in_which_it_began(scree):
    rows = ["x,y,z,r,vx,vy,vz", "-1,0,-1,0.4,0,0,2", "1,0,1,0.4,0,0,-2"]
    folder = run_text(scree, SPHERES, "time.end=1", "output.frame_interval=1", spheres=rows)
    shares = shares_of_red(scree, folder, [(-1, 0, 1), (1, 0, -1)], "--colour=layer", frame=1)
    assert shares == pytest.approx([0, 1], abs=0.02)


def test_colour_by_force_shows_the_weight_that_each_sphere_of_a_stack_bears(scree):
    scene = SPHERES + 'body.floor = { material = "m", shape = { type = "plane" } }'
    rows = ["x,y,z,r", "0,0,0.3,0.3", "0,0,0.9,0.3", "0,0,1.5,0.3"]
    folder = run_text(scree, scene, "world.gravity=[0, 0, -10]", "time.end=0.1", spheres=rows)
    weight = 10 * 1000 * 4 / 3 * np.pi * 0.3**3
    places = [(0, 0, 0.3), (0, 0, 0.9), (0, 0, 1.5)]
    words = ["--colour=force", f"colour.range=[0, {5 * weight}]"]
    shares = shares_of_red(scree, folder, places, *words, frame=1)
    assert shares == pytest.approx([1, 0.6, 0.2], abs=0.02)


@pytest.fixture(scope="module")
def flight(scree):
    """A ball flies past a grain that is at rest."""
    table = 'material = "m", shape = { type = "sphere", radius = 0.5 }, velocity = [6, 1, 2]'
    scene = SPHERES + f"body.ball = {{ {table} }}"
    settings = ["time.end=1", "output.frame_interval=0.25"]
    return run_text(scree, scene, *settings, spheres=["x,y,z,r", "3,0,-1,0.3"])


@pytest.mark.parametrize("camera", ["{}", "{ angle = 0 }", "{ angle = 1.2 }", "{ turn = 4 }"])
def test_the_camera_holds_the_whole_run_and_wastes_no_room(scree, flight, camera):
    words = [*SILHOUETTE, f"camera={camera}"]
    ever = sum(darkness(picture(scree, flight, *words, frame=frame)) for frame in range(5))
    rows, columns = np.nonzero(ever)
    assert 0 < rows.min() < rows.max() < HEIGHT - 1
    assert 0 < columns.min() < columns.max() < WIDTH - 1
    assert max(np.ptp(rows) / HEIGHT, np.ptp(columns) / WIDTH) > (0.4 if "turn" in camera else 0.85)


def test_what_rests_stays_on_its_pixels_whichever_frames_are_drawn(scree, flight):
    first, last = (picture(scree, flight, NO_LABELS, frame=frame) for frame in (0, 4))
    grain = (first[..., 2] > 1.5 * first[..., 0]) & (last[..., 2] > 1.5 * last[..., 0])
    assert grain.sum() == (first[..., 2] > 1.5 * first[..., 0]).sum() > 20
    assert (first != last).any()


def test_a_followed_body_stays_in_the_middle(scree, flight):
    words = [*SILHOUETTE, "--follow=ball", "group.bed.visible=false"]
    for frame in (0, 4):
        dark = darkness(picture(scree, flight, *words, frame=frame))
        assert centroid(dark) == pytest.approx([WIDTH / 2, HEIGHT / 2], abs=1)
        assert 0.15 < dark.mean() < 0.5


def test_one_grain_that_flies_off_does_not_shrink_the_others(scree):
    rows = [f"{x},{y},{z},0.45,0,0,0" for x in range(5) for y in range(5) for z in range(5)]
    folder = run_text(scree, SPHERES, spheres=["x,y,z,r,vx,vy,vz", *rows, "0,0,-5000,0.45,0,0,-1"])
    assert darkness(picture(scree, folder, *SILHOUETTE)).mean() > 0.3


def test_the_legend_has_each_groups_colour_and_room_of_its_own(scree, flight):
    def pixels(*words):
        colours = ["group.bed.colour=#123456", "group.ball.colour=#fedc21"]
        labels = "labels={ time = false, scale = false }"
        render(scree, flight, "--frames=4", labels, *colours, *words)
        return np.asarray(Image.open(flight / "images" / "000004.png"))

    legend = pixels()
    for colour in ([0x12, 0x34, 0x56], [0xFE, 0xDC, 0x21]):
        rows, columns = np.nonzero((legend[:, -60:] == colour).all(axis=2))
        assert len(rows) == (np.ptp(rows) + 1) * (np.ptp(columns) + 1) > 50
    assert (legend[:, WIDTH - 60 + columns.min() - 3] == 255).all()
    bar = pixels("--colour=speed", 'colour.map=["#00f", "#f00"]')[:, WIDTH // 2 :].astype(int)
    column = (bar[..., 1] == 0).sum(axis=0).argmax()
    reds = bar[bar[:, column, 1] == 0, column, 0]
    assert (np.diff(reds) < 0).all()
    assert reds[0] > 240 > 30 > reds[-1]
