package config

// What stands in for a set that has not been imported.
const (
	MadeUpDistrict = "made-up"
	MadeUpPoints   = 1000 // in each district
)

// MakeUpSets lets a campaign be simulated before its places are imported. It
// adds each missing set to f.Sets, which must not be nil, with points in the
// districts that its tasks list or else in [MadeUpDistrict], and returns their ids.
func (f Facts) MakeUpSets(campaign *Campaign) (ids []string) {
	for _, id := range campaign.Sets() {
		if _, ok := f.Sets[id]; ok {
			continue
		}
		census := map[string]int64{}
		for _, task := range campaign.Tasks {
			if task.Set == id {
				for _, district := range task.Districts {
					census[district] = MadeUpPoints
				}
			}
		}
		if len(census) == 0 {
			census[MadeUpDistrict] = MadeUpPoints
		}
		f.Sets[id], ids = SetFacts{Points: MadeUpPoints * int64(len(census)), Districts: census}, append(ids, id)
	}
	return ids
}
