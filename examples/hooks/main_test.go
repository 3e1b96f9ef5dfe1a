package main

import (
	"strings"
	"testing"
)

func TestARefusedOrderIsRolledBack(t *testing.T) {
	const want = `{pear 10 900} <nil> map[points/ada:9 stock/pear:2]
{pear 5 500} Error: stock/pear is only 2 map[points/ada:9 stock/pear:2]
`
	var got strings.Builder
	if err := trade(&got); err != nil || got.String() != want {
		t.Errorf("got %s%v", &got, err)
	}
}

func TestDeclarationsAreCurrent(t *testing.T) {
	want, err := plugins.ReadFile("plugins/host.d.ts")
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := printTypes(&got); err != nil || got.String() != string(want) {
		t.Errorf("run go generate: got %s%v", &got, err)
	}
}
