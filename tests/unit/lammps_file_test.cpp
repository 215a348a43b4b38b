#include <algorithm>
#include <numeric>
#include <random>

#include "src/results/lammps_dump.hpp"
#include "src/scene/lammps/data_file.hpp"
#include "tests/unit/scene_fixture.hpp"

namespace scree::scene_fixture {
namespace {

using testing::ElementsAre;

/// Fails the test if `text` has no `from`.
std::string replaced(std::string text, const std::string& from, const std::string& to) {
  EXPECT_THAT(text, testing::HasSubstr(from));
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size())) {
    text.replace(at, from.size(), to);
  }
  return text;
}

std::string up_to(const std::string& text, const std::string& end) {
  return text.substr(0, text.rfind(end));
}

std::vector<BodyId> ids_of(const std::vector<GrainRow>& rows) {
  std::vector<BodyId> ids(rows.size());
  std::ranges::transform(rows, ids.begin(), [](const GrainRow& row) { return row.grain.id; });
  return ids;
}

class LammpsFile : public testing::Test {
 protected:
  [[nodiscard]] std::vector<GrainRow> read(const std::string& bytes, GrainFile file = {}) const {
    file.path = folder.write("g", bytes);
    std::vector<GrainRow> rows;
    read_grain_file(file, "s.toml:7", [&](const GrainRow& row) { rows.push_back(row); });
    return rows;
  }

  /// Line 0 stands for the file as a whole.
  void expect_refusal(const std::string& bytes, int line, const std::string& cause,
                      const GrainFile& file = {}) const {
    const std::string place =
        (folder.path() / "g").string() + (line > 0 ? ":" + std::to_string(line) : "");
    EXPECT_THAT(refusal_of([&] { return read(bytes, file); }), says(place, cause)) << bytes;
  }

  /// Those of `data` and of `dump`.
  void expect_both_grains(const std::string& bytes, const GrainFile& file = {}) const {
    SCOPED_TRACE(bytes);
    const std::vector<GrainRow> rows = read(bytes, file);
    ASSERT_THAT(ids_of(rows), ElementsAre(7, 3));
    EXPECT_EQ(rows[0].grain.position, (Vec3d{1.5, -2, 0.25}));
    EXPECT_EQ(rows[0].grain.radius, 0.125);
    EXPECT_EQ(rows[0].grain.velocity, (Vec3d{1, 2, 3}));
    EXPECT_EQ(rows[0].grain.angular_velocity, (Vec3d{4, 5, 6}));
    EXPECT_EQ(rows[1].grain.position, (Vec3d{0, 1, 2}));
    EXPECT_EQ(rows[1].grain.radius, 0.25);
    EXPECT_EQ(rows[1].grain.velocity, (Vec3d{-1, 0, 0}));
    EXPECT_EQ(rows[1].grain.angular_velocity, (Vec3d{0, 0, -9}));
  }

  Folder folder;
};

constexpr const char* data =
    "Two grains\n"
    "\n"
    "2 atoms\n"
    "2 atom types\n"
    "-4 4 xlo xhi\n"
    "-4 4 ylo yhi\n"
    "-4 4 zlo zhi\n"
    "\n"
    "Atoms # sphere\n"  // line 9
    "\n"
    "7 1 0.25 2500 1.5 -2 0.25\n"
    "3 2 0.5 1000 0 1 2\n"
    "\n"
    "Velocities\n"  // line 14
    "\n"
    "3 -1 0 0 0 0 -9\n"
    "7 1 2 3 4 5 6\n";

constexpr const char* dump =
    "ITEM: TIMESTEP\n"
    "500\n"
    "ITEM: NUMBER OF ATOMS\n"
    "2\n"
    "ITEM: BOX BOUNDS pp pp ff\n"
    "-4 4\n"
    "-4 4\n"
    "-4 4\n"
    "ITEM: ATOMS id type x y z radius vx vy vz omegax omegay omegaz\n"  // line 9
    "7 1 1.5 -2 0.25 0.125 1 2 3 4 5 6\n"
    "3 2 0 1 2 0.25 -1 0 0 0 0 -9\n";

/// A snapshot of one atom. Its box is on lines 5 to 8, and its row on line 10.
std::string lone_atom(const std::string& titles, const std::string& row,
                      const std::string& box = "pp pp pp\n-4 4\n0 2\n1 5", int timestep = 0) {
  return "ITEM: TIMESTEP\n" + std::to_string(timestep) +
         "\nITEM: NUMBER OF ATOMS\n1\nITEM: BOX BOUNDS " + box + "\nITEM: ATOMS " + titles + "\n" +
         row + "\n";
}

std::string snapshot_with_id(int timestep, int id) {
  return lone_atom("id x y z radius", std::to_string(id) + " 0 0 0 1", "\n0 1\n0 1\n0 1", timestep);
}

TEST_F(LammpsFile, EveryWayOfSavingGivesTheSameGrains) {
  for (const std::string file : {data, dump}) {
    expect_both_grains(file);
    expect_both_grains("\xEF\xBB\xBF" + replaced(file, "\n", "\r\n"));
    expect_both_grains(replaced(file, "\n", "\r"));
    expect_both_grains(in_utf16(std::u16string(file.begin(), file.end())));
    expect_both_grains(replaced(file, " ", "\t"));
    expect_both_grains("\n\n" + replaced(replaced(file, " ", "  "), "\n", " \n\n  "));
    expect_both_grains("# x y z r\n" + replaced(file, "\n", " # it's 2\" wide\n"));
    expect_both_grains(up_to(file, "\n"));
  }
}

TEST_F(LammpsFile, WhatADataFileSaysBesidesItsSpheresChangesNothing) {
  expect_both_grains(replaced(data, "Two grains\n\n", ""));
  expect_both_grains(replaced(data, "Two grains", "Velocities and x y z r of 100 atoms"));
  expect_both_grains(replaced(data, "zlo zhi\n", "zlo zhi\n1 0.5 0 xy xz yz\n0 bonds\n"));
  expect_both_grains(
      replaced(replaced(data, "-2 0.25\n", "-2 0.25 1 0 -2\n"), "0 1 2\n", "0 1 2 0 0 0\n"));
  expect_both_grains(
      replaced(data, "Atoms #", "Masses\n\n1 1\n2 1\n\nPair Coeffs\n\n1\n2\n\nAtoms #"));
  expect_both_grains(replaced(data, "Velocities", "Molecules\n\n7 0\n3 0\n\nVelocities"));
  expect_both_grains(std::string(data) + "\nBonds\n\n1 1 7 3\n");
  expect_both_grains(replaced(data, "sphere\n\n", "sphere\nid type d rho x y z\n"));
  for (const char* comment : {"", "#granular", "# sphere/kk", "# id type d rho x y z"}) {
    expect_both_grains(replaced(data, "# sphere", comment));
  }
  expect_both_grains(
      replaced(replaced(data, "sphere\n\n7 ", "bpm/sphere\n\n7 40 "), "3 2 0.5", "3 41 2 0.5"));
}

TEST_F(LammpsFile, AtomsWithoutVelocitiesAreAtRest) {
  const std::vector<GrainRow> rows = read(up_to(data, "Velocities"));
  ASSERT_THAT(ids_of(rows), ElementsAre(7, 3));
  EXPECT_TRUE(rows[1].has_id);
  EXPECT_EQ(rows[1].line, 12U);
  EXPECT_EQ(rows[1].grain.velocity, Vec3d{});
}

TEST_F(LammpsFile, VelocitiesFindTheirAtomsInAnyOrderAcrossBatches) {
  // Enough that the section begins beyond the first piece of the file.
  std::vector<int> ids(3000);
  std::iota(ids.begin(), ids.end(), 1);
  std::string atoms = "\n3000 atoms\n\nAtoms\n\n";
  for (const int id : ids) atoms += std::to_string(id) + " 1 0.002 2500 0.125 0.25 0.5\r\n";

  for (const bool is_shuffled : {false, true}) {
    if (is_shuffled) std::shuffle(ids.begin(), ids.end(), std::mt19937(1));
    std::string text = atoms + "\nVelocities\n\n";
    for (const int id : ids)
      text += std::to_string(id) + " 0 0 0 0 0 " + std::to_string(-id) + "\n";
    for (const std::string& bytes : {text, in_utf16(std::u16string(text.begin(), text.end()))}) {
      int count = 0;
      const auto check = [&](const GrainRow& row) {
        EXPECT_EQ(row.grain.angular_velocity.z, -++count);
        EXPECT_FALSE(row.has_id);
      };
      lammps::read_data_file({.path = folder.write("g", bytes), .keep_ids = false}, "", check, 700);
      EXPECT_EQ(count, 3000);
    }
  }
}

TEST_F(LammpsFile, AGroupIsAnAtomTypeByNumberOrLabel) {
  for (const char* file : {data, dump}) {
    const std::vector<GrainRow> rows = read(file, {.group = "2"});
    ASSERT_THAT(ids_of(rows), ElementsAre(3));
    EXPECT_EQ(rows[0].grain.velocity.x, -1);
    expect_refusal(file, 9, "the atom types are 1, 2", {.group = "bed"});
  }
  const std::string labelled =
      replaced(data, "Atoms #", "Atom Type Labels\n\n1 sand\n2 rock\n\nAtoms #");
  for (const std::string& file : {labelled, replaced(labelled, "3 2 0.5", "3 rock 0.5")}) {
    EXPECT_THAT(ids_of(read(file, {.group = "rock"})), ElementsAre(3));
    EXPECT_THAT(ids_of(read(file, {.group = "2"})), ElementsAre(3));
  }
  const std::string both = lone_atom("id type typelabel x y z radius", "3 2 rock 0 0 0 1");
  EXPECT_THAT(ids_of(read(both, {.group = "rock"})), ElementsAre(3));
  EXPECT_THAT(ids_of(read(both, {.group = "2"})), ElementsAre(3));
  expect_refusal(snapshot_with_id(0, 1), 9, "no column \"type\"", {.group = "1"});

  const std::string with_point = replaced(data, "7 1 0.25", "7 1 0");
  expect_refusal(with_point, 11, "to leave out point particles");
  EXPECT_THAT(ids_of(read(with_point, {.group = "2"})), ElementsAre(3));
}

TEST_F(LammpsFile, UnitsAreTheScenesOrElseTheFiles) {
  const auto data_in = [](const std::string& style) {
    return replaced(data, "Two grains", "# mine\nA title, timestep = 0, units\u00A0= " + style);
  };
  // LAMMPS states them once, above the first snapshot.
  const auto dump_in = [](const std::string& style) {
    return "ITEM: UNITS\n" + style + "\nITEM: TIME\n0\n" + snapshot_with_id(0, 1) +
           "ITEM: TIME\n0.5\n" + dump;
  };
  for (const auto in : {+data_in, +dump_in}) {
    expect_both_grains(in("si"));
    const Grain cgs = read(in("cgs"))[0].grain;
    EXPECT_EQ(cgs.position, (Vec3d{0.015, -0.02, 0.0025}));
    EXPECT_EQ(cgs.radius, 0.00125);
    EXPECT_EQ(cgs.velocity, (Vec3d{0.01, 0.02, 0.03}));
    EXPECT_EQ(cgs.angular_velocity, (Vec3d{4, 5, 6}));
    expect_refusal(in("lj"), 2, "the file's units are \"lj\"");
    expect_both_grains(in("lj"), {.units = "si"});
  }
  const std::string file =
      lone_atom("xs ys zs diameter vx vy vz omegax omegay omegaz", "1 0 0 5000 3 0 0 0.5 0 0");
  for (const auto& [style, per_metre] : {std::pair{"micro", 1e6}, std::pair{"nano", 1e9}}) {
    const Grain grain = read(file, {.units = style})[0].grain;
    EXPECT_DOUBLE_EQ(grain.position.x, 4 / per_metre);
    EXPECT_DOUBLE_EQ(grain.radius, 2500 / per_metre);
    EXPECT_EQ(grain.velocity.x, 3);
    EXPECT_DOUBLE_EQ(grain.angular_velocity.x, 0.5 * per_metre);
  }
  expect_refusal(data, 11, "and this makes it 1.25e-07 m", {.units = "micro"});
}

TEST_F(LammpsFile, ABrokenDataFileIsRefusedWithItsLine) {
  expect_refusal(replaced(data, "2 atoms", "3 atoms"), 9, "cut short at line 12, after 2 rows");
  expect_refusal(replaced(data, "2 atoms", "1 atoms"), 9, "runs on to line 12");
  expect_refusal(replaced(data, "2 atoms", "-2 atoms"), 3, "must be a whole number");
  expect_refusal(replaced(data, "2 atoms", ""), 1, "such as \"1000 atoms\"");
  expect_refusal(up_to(data, "\nAtoms"), 7, "without an Atoms section");
  expect_refusal(up_to(data, "7 1 2 3"), 14, "Velocities section is cut short");
  expect_refusal(up_to(data, " 5 6"), 17, "id vx vy vz wx wy wz, but this has 5");
  expect_refusal(replaced(data, "7 1 2 3", "8 1 2 3"), 11, "atom 7 has no row in the Velocities");
  expect_refusal(replaced(data, "3 2 0.5", "7 2 0.5"), 12, "the id 7 is also on line 11");
  expect_refusal(replaced(data, "Velocities", "Velocity"), 14, "did you mean \"Velocities\"?");
  expect_refusal(replaced(data, "Velocities", "Atoms"), 14, "already begun on line 9");
  expect_refusal(replaced(data, "1.5 -2", "1.5 -nan"), 11, R"(column "y" is "-nan")");
  expect_refusal(replaced(data, "4 5 6", "4 inf 6"), 17, R"(column "omegay" is "inf")");
}

TEST_F(LammpsFile, OtherAtomStylesDoNotPassForSpheres) {
  const std::string bare = replaced(data, " # sphere", "");
  expect_refusal(replaced(data, "sphere", "full"), 9, "atom_style full, not sphere");
  expect_refusal(replaced(bare, "0.25 2500 ", ""), 11, "id type diameter density x y z");
  expect_refusal(replaced(bare, "0.25 2500", "1 -0.8"), 11, R"(column "density" is "-0.8")");
  expect_refusal(replaced(bare, "Atoms", "Masses\n\n1 16\n2 1\n\nAtoms"), 9, "has no Masses");
  expect_refusal(bare + "\nEllipsoids\n\n7 1 2 3 1 0 0 0\n", 19, "the file has ellipsoids");
  expect_refusal(lone_atom("x y z radius shapex", "0 0 0 1 1"), 9, "not spheres");
}

TEST_F(LammpsFile, OurOwnDumpLoadsBitForBit) {
  std::mt19937_64 engine(1);
  std::uniform_real_distribution<double> any(-1, 1);
  const auto vector = [&] { return Vec3d{any(engine), 1e-30 * any(engine), 1e8 * any(engine)}; };
  std::vector<Grain> grains(200);
  for (Grain& grain : grains) {
    grain = {.position = vector(),
             .velocity = vector(),
             .angular_velocity = vector(),
             .radius = 2 + any(engine),
             .id = engine() >> 11U};
  }
  const Scene scene;
  const DumpFormat format(scene);
  std::string text = format.head({.step = 40}, grains.size(), {});
  for (const Grain& grain : grains) format.append_row(text, grain);
  const std::vector<GrainRow> rows = read(text);
  ASSERT_EQ(rows.size(), grains.size());
  for (std::size_t at = 0; at < rows.size(); ++at) {
    EXPECT_EQ(rows[at].grain.id, grains[at].id);
    EXPECT_EQ(rows[at].grain.position, grains[at].position);
    EXPECT_EQ(rows[at].grain.radius, grains[at].radius);
    EXPECT_EQ(rows[at].grain.velocity, grains[at].velocity);
    EXPECT_EQ(rows[at].grain.angular_velocity, grains[at].angular_velocity);
  }
}

TEST_F(LammpsFile, EveryKindOfCoordinateGivesThePlace) {
  const auto place = [&](const std::string& file) { return read(file).at(0).grain.position; };
  EXPECT_EQ(place(lone_atom("radius zu yu xu", "1 3 2 9")), (Vec3d{9, 2, 3}));
  EXPECT_EQ(place(lone_atom("xu yu zu x y z ix radius", "9 2 3 1 2 3 1 1")), (Vec3d{1, 2, 3}));
  EXPECT_EQ(place(lone_atom("xs ys zs radius", "0.25 0.5 0.75 1")), (Vec3d{-2, 1, 4}));
  EXPECT_EQ(place(lone_atom("xsu ysu zsu radius", "1.25 -0.5 0 1")), (Vec3d{6, -1, 1}));

  // From the corner (1, 2, 3), edges (8, 0, 0), (2, 4, 0) and (-1, -0.5, 2).
  for (const char* box : {"xy xz yz pp pp pp\n0 11 2\n1.5 6 -1\n3 5 -0.5",
                          "abc origin pp pp pp\n8 0 0 1\n2 4 0 2\n-1 -0.5 2 3"}) {
    EXPECT_EQ(place(lone_atom("xs ys zs radius", "0.25 0.5 1 1", box)), (Vec3d{3, 3.5, 5}));
    EXPECT_EQ(place(lone_atom("x y z radius", "0.25 0.5 1 1", box)), (Vec3d{0.25, 0.5, 1}));
  }
}

TEST_F(LammpsFile, ColumnsMayBeRepeatedOrUnknown) {
  const GrainRow row =
      read(lone_atom("type type x y z c_stress[1] element diameter ", "1 1 1 2 3 nan Si 0.5 "))[0];
  EXPECT_EQ(row.grain.position, (Vec3d{1, 2, 3}));
  EXPECT_EQ(row.grain.radius, 0.25);
  EXPECT_FALSE(row.has_id);
  EXPECT_EQ(row.line, 10U);
}

TEST_F(LammpsFile, TheLastSnapshotIsTakenUnlessOneIsChosen) {
  std::string file = replaced(up_to(snapshot_with_id(0, 0), "0 0 0 0 1"), "ATOMS\n1", "ATOMS\n0");
  for (int id = 1; id <= 5; ++id) file += snapshot_with_id(100 * id, id);
  EXPECT_THAT(ids_of(read(file)), ElementsAre(5));
  EXPECT_THAT(ids_of(read(file, {.timestep = 200})), ElementsAre(2));
  expect_refusal(file, 9, "no rows of grains", {.timestep = 0});
  expect_refusal(file, 1,
                 "no snapshot of timestep 2; \"timestep\" in the grains table can choose 0, 100, "
                 "200, ..., 500",
                 {.timestep = 2});
}

TEST_F(LammpsFile, ADumpThatIsCutAnywhereNeverLosesGrainsSilently) {
  const std::string first = snapshot_with_id(100, 1);
  const std::string both = first + dump;
  // A cut within the very last number leaves a whole snapshot.
  for (std::size_t size = first.size() + 1; size < both.rfind('9'); ++size) {
    const std::string cut = both.substr(0, size);
    EXPECT_NE(refusal_of([&] { return read(cut); }), "accepted") << cut;
    // A later run that appends to the file makes it good again.
    expect_both_grains(cut + dump);
  }
  const std::string cut = up_to(both, "3 2 0 1");
  expect_refusal(
      cut, 11, "cut short after 1 of its 2 atoms; \"timestep\" in the grains table can choose 100");
  expect_refusal(up_to(both, "ITEM: BOX"), 11, "cut short before its ITEM: ATOMS");
  EXPECT_THAT(ids_of(read(cut, {.timestep = 100})), ElementsAre(1));
  expect_both_grains(cut + dump, {.timestep = 500});
}

TEST_F(LammpsFile, ABrokenDumpIsRefusedWithItsLine) {
  expect_refusal(lone_atom("id type xs ys zs", "1 1 0 0 0"), 9, "no column radius or diameter");
  expect_refusal(lone_atom("x y radius", "0 0 1"), 9, "no positions");
  expect_refusal(lone_atom("x y z radius vx vz", "0 0 0 1 0 0"), 9, "column vx but no vy");
  expect_refusal(lone_atom("x y z radius", "0 0 0"), 10, "names 4 columns, but this row has 3");
  expect_refusal(lone_atom("x y z diameter", "0 0 0 -1"), 10, R"(column "diameter" is "-1")");
  expect_refusal(lone_atom("x y z radius", "0 0 0 1\n1 1 1 1"), 1, "has 2 rows");
  expect_refusal(replaced(dump, "ITEM: NUMBER OF ATOMS\n2\n", ""), 1, "no ITEM: NUMBER OF ATOMS");
  expect_refusal(replaced(dump, "OF ATOMS", "OF ENTRIES"), 4, "dump local");

  const std::string scaled = lone_atom("xs ys zs radius", "1 0 0 1");
  expect_refusal(replaced(scaled, "0 2\n", "0\n"), 7, "three lines of 2 numbers");
  expect_refusal(replaced(scaled, "-4 4", "0 1e20"), 10, "puts this atom at x = 1e+20");
  expect_refusal(replaced(scaled, "BOX BOUNDS", "OTHER"), 9, "no ITEM: BOX BOUNDS");
}

TEST_F(LammpsFile, CompressedFilesBinariesAndScriptsAreNamed) {
  const std::string zeros(8, '\0');
  expect_refusal("\x1F\x8B\x08" + zeros, 0, "gunzip");
  expect_refusal("\x28\xB5\x2F\xFD" + zeros, 0, "unzstd");
  expect_refusal(zeros + "DUMPCUSTOM" + zeros, 0, "binary LAMMPS dump");
  expect_refusal("LammpS RestartT" + zeros, 0, "write_data");
  expect_refusal("atom_style sphere\ndump 1 all custom 9 f x y z radius\n", 0, "input script");
}

TEST_F(LammpsFile, ACsvFileStaysOneWhateverItsTitle) {
  for (const std::string title : {"1 atoms", "Atoms", "ITEM: sand", "LAMMPS data file"}) {
    EXPECT_EQ(read(title + "\nx y z r\n1 2 3 4\n").at(0).grain.radius, 4) << title;
  }
  EXPECT_THAT(refusal_of([&] { return read("x,y,z,r\n1,2,3,4", {.units = "cgs"}); }),
              says("s.toml:7", "is for LAMMPS files"));
  EXPECT_THAT(refusal_of([&] { return read(data, {.timestep = 0}); }),
              says("s.toml:7", "chooses a snapshot of a LAMMPS dump"));
}

TEST(LammpsKeys, AreReadFromAGrainsTable) {
  const std::string table = "grains.bed = { material = 'glass', file = 'bed.dump' }";
  const Scene scene =
      scene_with(table, {"grains.bed.group=2", "grains.bed.timestep=5e4", "grains.bed.units=cgs"});
  const auto& file = std::get<GrainFile>(scene.grains[0].source);
  EXPECT_EQ(file.group, "2");
  EXPECT_EQ(file.timestep, 50'000U);
  EXPECT_EQ(file.units, "cgs");
  EXPECT_THAT(refusal(table, {"grains.bed.units=metal"}),
              testing::HasSubstr("si, cgs, micro, nano"));
  EXPECT_THAT(refusal(table, {"grains.bed.group=[1, 2]"}), testing::HasSubstr("or an atom type"));
  EXPECT_THAT(refusal("grains.bed = { material = 'glass', count = 1, timestep = 0 }"),
              says("s.toml:1", "applies only to grains from a \"file\""));
}

}  // namespace
}  // namespace scree::scene_fixture
