project: crisis
name: Crisis watch
description: We follow one disaster or emergency. We want posts about what happened, the victims,
  damage, evacuations, rescue, relief and donations.
keywords: [bombing, disaster, earthquake, evacuation, explosion, flood, flooding, floods, hurricane, storm, tornado, victims, wildfire]
