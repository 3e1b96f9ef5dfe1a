package childprocess_test

import (
	"bytes"
	"encoding/json"
	"os"
	"reflect"
	"testing"
	"unicode/utf8"

	"github.com/gonode/gonode"
)

func FuzzChannelAgreesWithEncodingJSON(f *testing.F) {
	rt, err := gonode.New(gonode.Config{Source: os.DirFS("testdata"), Dir: "/", Permissions: gonode.AllowAll()})
	if err != nil {
		f.Fatal(err)
	}
	defer rt.Close()
	module, err := rt.Import(f.Context(), "./echo_channel.mjs")
	if err != nil {
		f.Fatal(err)
	}

	f.Add(`{"a": [1, -2.5e3, null, true], "__proto__": {"cmd": "NODE_HANDLE"}}`, "line\nbreak")
	f.Add(`"\ud83c\udf89 é \u0000"`, "\u2028\xff")
	f.Fuzz(func(t *testing.T, text, plain string) {
		// In an array, a message cannot be taken for one of the runtime's own.
		quoted, _ := json.Marshal(plain)
		var sent, received any
		var line bytes.Buffer
		if json.Compact(&line, []byte("["+text+","+string(quoted)+"]")) != nil || json.Unmarshal(line.Bytes(), &sent) != nil ||
			!utf8.ValidString(text) || len(text) > 4096 {
			t.Skip()
		}

		var echoed string
		if err := module.Call(t.Context(), "echo", &echoed, append(line.Bytes(), '\n')); err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal([]byte(echoed), &received); err != nil || !reflect.DeepEqual(sent, received) {
			t.Fatalf("sent %s, received %s: %v", &line, echoed, err)
		}
	})
}
