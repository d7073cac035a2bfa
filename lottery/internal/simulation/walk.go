package simulation

// This file is about tasks with pools for each place. Every place is a site, and
// players walk from one to the next. Their home is a site without pools.

// layWalks spreads the starts of the players' walks evenly over the places.
func (sim *simulator) layWalks(f *taskArea) {
	home := f.homes[0]
	for _, s := range f.sites {
		// The revision does not say where a place lies, only that the task is live there.
		s.home, s.districts = home, home.districts
	}
	f.starts = make([]int32, sim.options.Players)
	for i := range home.away {
		v := &home.away[i]
		v.points = min(v.points, int32(len(f.sites)))
		f.starts[v.player] = int32(int64(i) * int64(len(f.sites)) / int64(len(home.away)))
	}
}

// nextPlace passes by the places that have left the map, and returns nil at the end
// of the walk. Each round's walk begins where the last one's would have ended.
func (f *taskArea) nextPlace(v *visitor) *site {
	start := int64(f.starts[v.player]) + int64(v.round)*int64(v.points)
	for ; v.pointsUsed < v.points; v.pointsUsed, v.triesUsed = v.pointsUsed+1, 0 {
		if s := f.sites[(start+int64(v.pointsUsed))%int64(len(f.sites))]; !s.soldOut {
			return s
		}
	}
	return nil
}
