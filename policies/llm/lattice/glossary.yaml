# What the words mean. $name stands for the scenario's label of a field or a service.
services:
  water_capture: needs $moisture at the site, and room in the artifact's store
  remediation: needs $contamination at the site
  structural_support: needs no controller, and counts for most on ground that has much $moisture or little $nutrients
  adaptive_regulation: needs an opening that follows the weather, wider in mild light and narrower in darkness, heat or storm
  self_maintenance: needs healing to keep pace with the weather's damage, and counts for most on a harsh site
  ecological_support: needs a site that is short of $nutrients
actuators:
  collect_water: draws $moisture from the site into the artifact's store, for $water_capture
  remove_contamination: lowers the site's $contamination, for $remediation
  heal: restores health; mending the weather's damage gives $self_maintenance
  grow: raises maturity, which starts low; an immature artifact supplies less of every service
  emit_signal: raises the site's $nutrients, for $ecological_support
  set_opening: turns the opening towards a value from 0 (shut) to 1, for $adaptive_regulation
sensors:
  stored_water: share of its store
  reserve: share of its capacity
  storm: force of a storm on it, 0 in calm
