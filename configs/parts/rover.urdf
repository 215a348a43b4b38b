<?xml version="1.0"?>
<!-- A rover of 8.6 kg on four driven wheels, 0.2 m in diameter. The rear axle is a beam that rolls
     on a pivot, so that all wheels bear on uneven ground. A camera pans on a mast. x points
     forward and z up, from the ground between the axles. All figures are assumed. -->
<robot name="rover">
  <link name="footprint"/>

  <joint name="footprint_to_chassis" type="fixed">
    <parent link="footprint"/>
    <child link="chassis"/>
    <origin xyz="0 0 0.16"/>
  </joint>
  <link name="chassis">
    <inertial>
      <origin xyz="0.01 0 -0.01"/>
      <mass value="5"/>
      <inertia ixx="0.016" ixy="0" ixz="0.001" iyy="0.056" iyz="0" izz="0.067"/>
    </inertial>
    <collision>
      <geometry><box size="0.36 0.18 0.08"/></geometry>
    </collision>
  </link>

  <joint name="mast_foot" type="fixed">
    <parent link="chassis"/>
    <child link="mast"/>
    <origin xyz="0.12 0 0.04"/>
  </joint>
  <link name="mast">
    <inertial>
      <origin xyz="0 0 0.08"/>
      <mass value="0.2"/>
      <inertia ixx="0.00043" ixy="0" ixz="0" iyy="0.00043" iyz="0" izz="0.00001"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.08"/>
      <geometry><cylinder radius="0.01" length="0.16"/></geometry>
    </collision>
  </link>

  <joint name="pan" type="revolute">
    <parent link="mast"/>
    <child link="camera"/>
    <origin xyz="0 0 0.18"/>
    <axis xyz="0 0 1"/>
    <limit lower="-1.5" upper="1.5" effort="0.5" velocity="2"/>
    <dynamics friction="0.01"/>
  </joint>
  <link name="camera">
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.00029" ixy="0" ixz="0" iyy="0.0001" iyz="0" izz="0.00031"/>
    </inertial>
    <collision>
      <geometry><box size="0.05 0.1 0.04"/></geometry>
    </collision>
  </link>

  <joint name="pivot" type="revolute">
    <parent link="chassis"/>
    <child link="rear_axle"/>
    <origin xyz="-0.15 0 -0.06"/>
    <axis xyz="1 0 0"/>
    <limit lower="-0.2" upper="0.2" effort="0" velocity="0"/>
    <dynamics damping="0.2"/>
  </joint>
  <link name="rear_axle">
    <inertial>
      <origin rpy="1.5707963267948966 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0.001" ixy="0" ixz="0" iyy="0.001" iyz="0" izz="0.00002"/>
    </inertial>
    <collision>
      <origin rpy="1.5707963267948966 0 0"/>
      <geometry><cylinder radius="0.01" length="0.2"/></geometry>
    </collision>
  </link>

  <joint name="front_left_hub" type="continuous">
    <parent link="chassis"/>
    <child link="front_left_wheel"/>
    <origin xyz="0.15 0.14 -0.06" rpy="-1.5707963267948966 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="3" velocity="10"/>
  </joint>
  <link name="front_left_wheel">
    <inertial>
      <mass value="0.7"/>
      <inertia ixx="0.0027" ixy="0" ixz="0" iyy="0.0027" iyz="0" izz="0.0046"/>
    </inertial>
    <collision>
      <geometry><cylinder radius="0.1" length="0.08"/></geometry>
    </collision>
  </link>

  <joint name="front_right_hub" type="continuous">
    <parent link="chassis"/>
    <child link="front_right_wheel"/>
    <origin xyz="0.15 -0.14 -0.06" rpy="-1.5707963267948966 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="3" velocity="10"/>
  </joint>
  <link name="front_right_wheel">
    <inertial>
      <mass value="0.7"/>
      <inertia ixx="0.0027" ixy="0" ixz="0" iyy="0.0027" iyz="0" izz="0.0046"/>
    </inertial>
    <collision>
      <geometry><cylinder radius="0.1" length="0.08"/></geometry>
    </collision>
  </link>

  <joint name="rear_left_hub" type="continuous">
    <parent link="rear_axle"/>
    <child link="rear_left_wheel"/>
    <origin xyz="0 0.14 0" rpy="-1.5707963267948966 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="3" velocity="10"/>
  </joint>
  <link name="rear_left_wheel">
    <inertial>
      <mass value="0.7"/>
      <inertia ixx="0.0027" ixy="0" ixz="0" iyy="0.0027" iyz="0" izz="0.0046"/>
    </inertial>
    <collision>
      <geometry><cylinder radius="0.1" length="0.08"/></geometry>
    </collision>
  </link>

  <joint name="rear_right_hub" type="continuous">
    <parent link="rear_axle"/>
    <child link="rear_right_wheel"/>
    <origin xyz="0 -0.14 0" rpy="-1.5707963267948966 0 0"/>
    <axis xyz="0 0 1"/>
    <limit effort="3" velocity="10"/>
  </joint>
  <link name="rear_right_wheel">
    <inertial>
      <mass value="0.7"/>
      <inertia ixx="0.0027" ixy="0" ixz="0" iyy="0.0027" iyz="0" izz="0.0046"/>
    </inertial>
    <collision>
      <geometry><cylinder radius="0.1" length="0.08"/></geometry>
    </collision>
  </link>
</robot>
