package gonode_test

import (
	"testing"
	"time"

	"github.com/gonode/gonode"
)

const zoneReporter = `
	import { once } from "node:events";
	import { runInNewContext } from "node:vm";
	import { Worker } from "node:worker_threads";

	const epoch = new Date(0);
	export const report = () => [
		epoch.toTimeString(), epoch.getHours(), new Date(1970, 0, 1).getTime() / 36e5, Date.parse("1970-01-01 00:00") / 36e5,
		epoch.toLocaleTimeString("en-GB"), Intl.DateTimeFormat().resolvedOptions().timeZone,
	].join(" | ");
	export const hourInContext = () => runInNewContext("new Date(0).getHours()");
	export const offset = () => epoch.getTimezoneOffset();
	export const move = (zone) => { if (zone) process.env.TZ = zone; else delete process.env.TZ };
	export async function hourInWorker() {
		const source = "process.env.TZ = 'UTC'; require('node:worker_threads').parentPort.postMessage(new Date(0).getHours())";
		return (await once(new Worker(source, { eval: true }), "message"))[0];
	}`

func TestEachRuntimeHasItsOwnZone(t *testing.T) {
	const (
		inTokyo = "09:00:00 GMT+0900 (Japan Standard Time) | 9 | -9 | -9 | 09:00:00 | Asia/Tokyo"
		inLima  = "19:00:00 GMT-0500 (Peru Standard Time) | 19 | 5 | 5 | 19:00:00 | America/Lima"
	)
	local := time.Local
	config := gonode.Config{Env: []string{"TZ=Asia/Tokyo"}, Permissions: gonode.Permissions{Workers: true}}
	_, staying := loadWith(t, config, zoneReporter, nil)
	_, moving := loadWith(t, config, zoneReporter, nil)
	expectCall(t, moving, "report", inTokyo)

	check(t, moving.Call(t.Context(), "move", nil, "America/Lima"))
	expectCall(t, moving, "hourInWorker", 19)
	expectCall(t, moving, "hourInContext", 19)
	expectCall(t, moving, "report", inLima)
	expectCall(t, staying, "report", inTokyo)

	// A script that may not read files gets the zone by its name.
	check(t, moving.Call(t.Context(), "move", nil, "/nowhere/zoneinfo/Asia/Tokyo"))
	expectCall(t, moving, "report", inTokyo)

	check(t, moving.Call(t.Context(), "move", nil, ""))
	_, seconds := time.Unix(0, 0).Zone()
	expectCall(t, moving, "offset", -seconds/60)
	if time.Local != local {
		t.Error("the process's zone has changed")
	}
}
