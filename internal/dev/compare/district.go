package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	// A chessboard of 3,000 districts over the world's cities, with 27 pools in each.
	districtRows, districtColumns = 50, 60
	districtTasks, dropsPerTask   = 9, 3
)

func districtContest(l *lab) ([]row, error) {
	d, err := l.deployDistricts()
	if err != nil {
		return nil, err
	}
	requests, bytes := make([][]byte, districtRows*districtColumns), 0
	for i, district := range rand.New(rand.NewPCG(4, 4)).Perm(len(requests)) {
		target := "/v1/districts/" + districtID(district)
		answer, size, err := getJSON[struct{ Remaining int }](&d.server, target)
		if err != nil || answer.Remaining != districtTasks*dropsPerTask*1000 {
			return nil, errors.Join(err, fmt.Errorf("%s has %d left", target, answer.Remaining))
		}
		requests[i], bytes = httpGet(target), bytes+size
	}
	constant, err := l.startConstant(bytes / len(requests))
	if err != nil {
		return nil, err
	}
	results, err := l.alternate(wireSide("redrain", &d.server, inTurn(requests), skipHTTP), wireSide("a constant body", constant, inTurn(requests), skipHTTP))
	if err != nil {
		return nil, err
	}
	inProcess, err := l.benchmark("/collector", "DistrictAnswer")
	if err != nil {
		return nil, err
	}
	ours, least := results[0].cpuMicros, results[1].cpuMicros
	kept, afresh := inProcess["BenchmarkDistrictAnswer/kept"]["ns/op"], inProcess["BenchmarkDistrictAnswer/afresh"]["ns/op"]
	return []row{{
		"a district's answer, of 3,000 with 81,000 pools, against a constant body", "at most 1.2 times",
		fmt.Sprintf("%.2f times: %.0f µs against %.0f, for %.1f KB", ours/least, ours, least, float64(bytes/len(requests))/1000), verdict(ours/least <= 1.2),
	}, {
		"the same in process, against computing it afresh", "10 times as fast",
		fmt.Sprintf("%.0f times: %.0f ns against %.0f", afresh/kept, kept, afresh), verdict(afresh/kept >= 10),
	}}, nil
}

func districtID(i int) string { return fmt.Sprint(110000 + i) }

// deployDistricts gives each district one point, and names it in the file's own column.
func (l *lab) deployDistricts() (*deployment, error) {
	d, err := l.deploy()
	if err != nil {
		return nil, err
	}
	csv := []byte("id,name,lat,lng,district\n")
	for i := range districtRows * districtColumns {
		lat, lng := south+(north-south)*float64(i/districtColumns)/districtRows, west+(east-west)*float64(i%districtColumns)/districtColumns
		csv = fmt.Appendf(csv, "%s,%s,%f,%f,%s\n", appendID(nil, i), appendName(nil, i), lat, lng, districtID(i))
	}
	if _, err := d.run(strings.NewReader(string(csv)), "import", "pois", "-", "--set", "stores", "--datum", "wgs84"); err != nil {
		return nil, err
	}
	if err := d.apply(districtCampaign()); err != nil {
		return nil, err
	}
	if err := d.serve(); err != nil {
		return nil, err
	}
	return d, d.Await(func() error {
		answer, _, err := getJSON[struct{ Stale bool }](&d.server, "/v1/districts/"+districtID(0))
		if answer.Stale {
			return errors.New("the counts are stale")
		}
		return err
	})
}

func districtCampaign() string {
	var drops, tasks []string
	for _, prize := range []string{"card", "lantern", "drum"} {
		drops = append(drops, "{prize: "+prize+", chance: 0.1, stock: 1000}")
	}
	for i := range districtTasks {
		tasks = append(tasks, fmt.Sprintf("{id: rain%d, pois: stores, per: [district], drops: [%s]}", i, strings.Join(drops, ", ")))
	}
	return strings.Replace(campaignOf(tasks...), "prizes:\n", "prizes:\n  - {id: lantern, kind: item}\n  - {id: drum, kind: item}\n", 1)
}
