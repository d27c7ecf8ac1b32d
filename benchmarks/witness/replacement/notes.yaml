project: crisis
name: Wildfire watch
description: We follow the wildfires in Colorado. We want posts about the flames, smoke, evacuations,
  lost homes, firefighters and donations.
keywords: [wildfire, wildfires, firefighters, evacuation]
