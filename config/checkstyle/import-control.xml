<?xml version="1.0"?>
<!DOCTYPE import-control PUBLIC "-//Checkstyle//DTD ImportControl Configuration 1.4//EN"
    "https://checkstyle.org/dtds/import_control_1_4.dtd">
<!-- What each of our packages may import of the others. Only moa-plugins has MOA on its path. -->
<import-control pkg="moa|moadrift" regex="true">
  <allow pkg="(?!moadrift\.).*" regex="true"/>
  <subpackage name="stats">
    <allow pkg="moadrift.core"/>
    <allow pkg="moadrift.stats"/>
  </subpackage>
  <subpackage name="loop">
    <allow pkg="moadrift.core"/>
    <allow pkg="moadrift.loop"/>
  </subpackage>
  <subpackage name="pipeline">
    <allow pkg="moadrift.core"/>
    <allow pkg="moadrift.stats"/>
    <allow pkg="moadrift.loop"/>
    <allow pkg="moadrift.pipeline"/>
  </subpackage>
  <subpackage name="bridge">
    <allow pkg="moadrift.core"/>
    <allow pkg="moadrift.loop"/>
  </subpackage>
  <subpackage name="state">
    <allow pkg="moadrift.core"/>
  </subpackage>
  <subpackage name="arff">
    <allow pkg="moadrift.core"/>
  </subpackage>
  <subpackage name="plugin|saved|task|classifiers|tasks|streams|gui" regex="true">
    <allow pkg="moadrift"/>
  </subpackage>
</import-control>
