<?xml version="1.0"?>
<!-- A motor turns a level arm. At its tip a pole swings freely about the arm's own axis.
     The pole stands upright at pivot = 0. Both links are thin rods; the values are made up. -->
<robot name="Furuta pendulum">
  <link name="base"/>

  <joint name="motor" type="continuous">
    <parent link="base"/>
    <child link="arm"/>
    <origin xyz="0 0 0.5"/>
    <axis xyz="0 0 1"/>
    <dynamics damping="0.002"/>
  </joint>
  <link name="arm">
    <inertial>
      <origin xyz="0.1 0 0"/>
      <mass value="0.3"/>
      <inertia ixx="0" iyy="0.001" izz="0.001" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>

  <joint name="pivot" type="continuous">
    <parent link="arm"/>
    <child link="pole"/>
    <origin xyz="0.2 0 0"/>
    <axis xyz="1 0 0"/>
    <dynamics damping="0.0005"/>
  </joint>
  <link name="pole">
    <inertial>
      <origin xyz="0 0 0.15"/>
      <mass value="0.12"/>
      <inertia ixx="0.0009" iyy="0.0009" izz="0" ixy="0" ixz="0" iyz="0"/>
    </inertial>
  </link>
</robot>
