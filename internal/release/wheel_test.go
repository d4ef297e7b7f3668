package main

import "testing"

func TestVersionsAreSpelledAsPythonDoes(t *testing.T) {
	for ours, want := range map[string]string{"v1.2.3": "1.2.3", "v1.2.3-rc.1": "1.2.3rc1", "v2.0.0-beta2": "2.0.0b2", "v0.0.0-CI-7": "0.0.0+ci.7"} {
		if got := pythonVersion(ours); got != want {
			t.Errorf("%s is %s, want %s", ours, got, want)
		}
	}
}
