package pressure

import (
	"log/slog"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

var quiet = slog.New(slog.DiscardHandler)

func TestStepsFollowTheLoad(t *testing.T) {
	// Each letter is a tick: calm, uneasy, a wait for the CPU or the ledger, or a dropped draw.
	readings := map[rune]Reading{'~': {ForCPU: 30 * time.Millisecond}, 'c': {ForCPU: time.Second}, 'l': {ForLedger: time.Second}}
	for load, want := range map[string]string{
		"c.c.l.d.c~c":                      "00000000000",
		"cccccccc":                         "01122333",
		"llldddd":                          "0112233",
		"cc~~~~~~~~~~~~":                   "01111111111111",
		"cc.........d..........":           "0111111111111111111110",
		"dddddd" + strings.Repeat(".", 31): "011223" + "3333333332" + "2222222221" + "1111111110" + "0",
	} {
		synctest.Test(t, func(t *testing.T) {
			g, got := New(Auto, quiet), ""
			var reading atomic.Pointer[Reading]
			go g.Run(t.Context(), func() Reading { return *reading.Load() })
			for _, letter := range load {
				if reading.Store(new(readings[letter])); letter == 'd' {
					g.Dropped()
				}
				time.Sleep(tick)
				synctest.Wait()
				got += strconv.Itoa(int(g.State().Step))
			}
			if got != want {
				t.Errorf("under %s\n  got %s\n want %s", load, got, want)
			}
		})
	}
}

func TestTheFlagOverrulesOperatorsWhoOverruleTheLoad(t *testing.T) {
	for _, c := range []struct {
		flag, operator Choice
		want           State
	}{
		{"", Auto, State{Step: SlowRefresh, By: ByLoad}},
		{Auto, "normal", State{Step: Normal, By: ByOperator}},
		{"older-counts", "shed", State{Step: OlderCounts, By: ByFlag}},
	} {
		g := New(c.flag, quiet)
		g.Force("shed")
		for range ticksToClimb {
			g.observe(Reading{}, true)
		}
		if g.Force(c.operator); g.State() != c.want {
			t.Errorf("%+v gives %+v", c, g.State())
		}
	}
}

func TestWhoIsRefusedOutright(t *testing.T) {
	swamped := Reading{ForCPU: time.Second}
	for state, want := range map[State][2]int{
		{OlderCounts, ByOperator, swamped}: {0, 0},
		{Shed, ByLoad, Reading{}}:          {0, 0},
		{Shed, ByLoad, swamped}:            {350, 650},
		{Shed, ByOperator, Reading{}}:      {1000, 1000},
	} {
		refused := 0
		for range 1000 {
			if state.Refuses() {
				refused++
			}
		}
		if refused < want[0] || refused > want[1] {
			t.Errorf("%+v refuses %d of 1000", state, refused)
		}
	}
}

func TestTheProbeTimesEachByteAndOneThatIsStuck(t *testing.T) {
	p, err := NewProbe()
	if err != nil {
		t.Fatal(err)
	}
	defer p.Close()
	for p.Wait(); p.sentAt.Load() != nil; {
		time.Sleep(time.Millisecond)
	}
	if p.took.Load() <= 0 {
		t.Error("a byte that has arrived was not timed")
	}
	if p.sentAt.Store(new(time.Now().Add(-time.Hour))); p.Wait() < time.Hour {
		t.Error("a byte that has not arrived does not count")
	}
}

func TestTheLogTellsWhoHoldsTheStep(t *testing.T) {
	var log strings.Builder
	g := New(Auto, slog.New(slog.NewTextHandler(&log, nil)))
	if log.Len() > 0 {
		t.Errorf("a calm start logs %s", &log)
	}
	if g.Force("normal"); !strings.Contains(log.String(), "step=normal by=operator") {
		t.Errorf("forcing the step in force logs %q", &log)
	}
}
