package trace

import "github.com/gonode/gonode/jsbind"

// pageData is what the page's script reads, and page/format.d.ts is its other half. Times are
// microseconds from the start of the recording. Steps are known by their ids, and sites by
// their places in Sites counted from 1, so that 0 is none.
type pageData struct {
	Script    string  `json:"script"`
	Browser   bool    `json:"browser"`
	Duration  float64 `json:"duration"`
	Ending    ending  `json:"ending"`
	ThrownAt  int     `json:"thrownAt"`
	Callbacks uint64  `json:"callbacks"`
	Events    uint64  `json:"events"`

	Lanes   []pageLane  `json:"lanes"`
	Lag     pageLag     `json:"lag"`
	Slowest []pageSlow  `json:"slowest"`
	Busiest []pageTally `json:"busiest"`

	Files    []pageFile    `json:"files"`
	Sites    []pageSite    `json:"sites"`
	Sections []pageSection `json:"sections"`
	Steps    []pageStep    `json:"steps"`
	Moments  []pageMoment  `json:"moments"`
	Work     []pageWork    `json:"work"`
}

type pageLane struct {
	Name    string    `json:"name"`
	ByLevel []float64 `json:"byLevel"`
}

type pageLag struct {
	Turns   uint64          `json:"turns"`
	Median  float64         `json:"median"`
	P99     float64         `json:"p99"`
	Worst   float64         `json:"worst"`
	Period  float64         `json:"period"`
	Periods []pageLagPeriod `json:"periods"`
}

type pageLagPeriod struct {
	Start float64 `json:"start"`
	Worst float64 `json:"worst"`
}

type pageSlow struct {
	First    uint64       `json:"first"`
	Longest  uint64       `json:"longest"`
	Steps    int          `json:"steps"`
	Duration float64      `json:"duration"`
	Samples  []pageSample `json:"samples"`
}

type pageSample struct {
	Stack []int   `json:"stack"`
	Time  float64 `json:"time"`
}

type pageTally struct {
	Kind    string  `json:"kind"`
	Ran     int     `json:"ran"`
	Site    int     `json:"site"`
	Count   uint64  `json:"count"`
	Total   float64 `json:"total"`
	Longest uint64  `json:"longest"`
}

type pageFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type pageSite struct {
	File     int    `json:"file"`
	Line     int    `json:"line"`
	Column   int    `json:"column"`
	Code     string `json:"code"`
	Function string `json:"function"`
}

// A pageSection is a part of the run in which every event was kept.
type pageSection struct {
	Start  float64 `json:"start"`
	End    float64 `json:"end"`
	Moment int     `json:"moment"` // the index of its first
	// Dropped counts the events between the section before and this one.
	Dropped uint64 `json:"dropped"`
}

type pageStep struct {
	ID            uint64      `json:"id"`
	Parent        uint64      `json:"parent,omitzero"`
	Kind          string      `json:"kind"`
	Level         jsbind.Step `json:"level"`
	Lane          string      `json:"lane"`
	Turn          uint64      `json:"turn"`
	Cause         uint64      `json:"cause,omitzero"`
	Site          int         `json:"site,omitzero"`
	Ran           int         `json:"ran,omitzero"`
	Start         float64     `json:"start"`
	End           float64     `json:"end"`
	TicksRun      uint64      `json:"ticksRun"`
	MicrotasksRun uint64      `json:"microtasksRun"`
}

// A pageMoment is one position of the step-through view.
type pageMoment struct {
	// Type is begin, queue, print or end.
	Type       string `json:"type"`
	Step       uint64 `json:"step"`
	Site       int    `json:"site,omitzero"`
	Ticks      int32  `json:"ticks,omitzero"`
	Microtasks int32  `json:"microtasks,omitzero"`

	Kind   string `json:"kind,omitzero"`
	Joined bool   `json:"joined,omitzero"`
	// Waits is the cause that joins a queue of the loop, and Left are those that have left one.
	Waits uint64   `json:"waits,omitzero"`
	Left  []uint64 `json:"left,omitzero"`

	Text  string `json:"text,omitzero"`
	Error bool   `json:"error,omitzero"`
}

type pageWork struct {
	Name  string  `json:"name"`
	Track int     `json:"track"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}
