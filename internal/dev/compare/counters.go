package main

import (
	"fmt"
	"time"
)

// countersContest gives elapsed time. The node and its stores take turns, so that bounds their CPU time too.
func countersContest(l *lab) (rows []row, err error) {
	metrics, err := l.benchmark("/lottery", "BenchmarkCounters", "-benchtime", fmt.Sprint(l.Rounds, "x"))
	if err != nil {
		return nil, err
	}
	for _, ledger := range [][2]string{{"sqlite", "embedded"}, {"mysql", "on MySQL"}, {"redis", "on MySQL and Redis"}} {
		took := func(name string) time.Duration {
			return time.Duration(metrics["BenchmarkCounters/"+ledger[0]+"/"+name]["ns/op"]).Round(time.Millisecond)
		}
		first, few, all := took("first"), took("changed=100"), took("changed=80000")
		if min(first, few, all) == 0 {
			return rows, fmt.Errorf("the benchmark did not run %s", ledger[1])
		}
		rows = append(rows, row{
			"one refresh of 80,000 counters, " + ledger[1], "under 1 s; a tenth of that when little has changed",
			fmt.Sprintf("%s at first, %s when all have changed, %s when 100 have", first, all, few), verdict(max(first, all) < time.Second && few < time.Second/10),
		})
	}
	return rows, nil
}
