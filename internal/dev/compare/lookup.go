package main

import "fmt"

func lookupContest(l *lab) (rows []row, err error) {
	keys := 10_000_000 / l.Shrink
	metrics, err := l.benchmark("/cache/internal/sorted", "Lookup/(random|sequential)", fmt.Sprint("-keys=", keys), "-benchtime=3s")
	if err != nil {
		return nil, err
	}
	for _, ids := range []string{"random", "sequential"} {
		m := metrics["BenchmarkLookup/"+ids]
		rows = append(rows, row{
			fmt.Sprintf("POI table, %s %s ids, against bisection", count(keys), ids), "3 times as fast",
			fmt.Sprintf("%.1f times: %.0f ns against %.0f", m["times-as-fast"], m["ns/lookup"], m["ns/bisection"]), verdict(m["times-as-fast"] >= 3),
		})
	}
	return rows, nil
}
