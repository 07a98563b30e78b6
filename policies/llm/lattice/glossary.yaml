# What the controller's words mean. $name stands for the scenario's label of a field or a service.
actuators:
  collect_water: draws $moisture from the site into the artifact's store, for $water_capture
  remove_contamination: lowers the site's $contamination, for $remediation
  heal: restores health; mending the weather's damage gives $self_maintenance
  grow: raises maturity, which starts low; an immature artifact supplies less of every service
  emit_signal: raises the site's $nutrients, for $ecological_support
  set_opening: turns the opening towards a value from 0 (shut) to 1; one that suits the weather gives $adaptive_regulation
sensors:
  stored_water: share of its store
  reserve: share of its capacity
  storm: force of a storm on it, 0 in calm
