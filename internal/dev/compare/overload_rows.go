package main

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// overloadRows judges the draws by the median wave, and all else by the worst.
func overloadRows(waves []wave) []row {
	var times []time.Duration
	var recovery time.Duration
	var most int64
	for _, w := range waves {
		times, recovery, most = append(times, w.mapTimes...), max(recovery, w.recovery), max(most, w.memoryBytes)
	}
	slices.Sort(times)
	first, last := waves[0].memoryBytes, waves[len(waves)-1].memoryBytes
	ranked := slices.SortedFunc(slices.Values(waves), func(a, b wave) int { return cmp.Compare(a.share(), b.share()) })
	median := ranked[(len(ranked)-1)/2]
	return []row{{
		"draws offered at 3 times the peak", "80% of the peak are completed",
		fmt.Sprintf("%.0f%%: %.0f a second of %.0f offered, which is %.1f times the peak; from %.0f%% to %.0f%% over %d floods",
			100*median.share(), median.completed, median.offered, median.offered/median.peak, 100*ranked[0].share(), 100*ranked[len(ranked)-1].share(), len(ranked)),
		verdict(median.share() >= 0.8 && median.offered >= 0.97*overloadFactor*median.peak),
	}, {
		"the map meanwhile", "always answers",
		fmt.Sprintf("all %d requests; median %.0f ms, 99%% within %.0f ms", len(times), times[len(times)/2].Seconds()*1000, times[len(times)*99/100].Seconds()*1000),
		verdict(times[len(times)-1] < time.Second),
	}, {
		fmt.Sprintf("memory meanwhile, with %d connections", floodConnections), "flat",
		fmt.Sprintf("%d MB in the first flood, %d in the last, and %d at most", first>>20, last>>20, most>>20), verdict(most <= first+first/10),
	}, {
		"back to normal, at half the peak", "under 5 s", fmt.Sprintf("%.1f s at most", recovery.Seconds()), verdict(recovery < 5*time.Second),
	}}
}
