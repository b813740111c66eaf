// Package compat holds only tests. They show that the files which earlier
// versions wrote or accepted still open whole.
//
// Each folder in testdata belongs to one version and is never edited. It has a
// config and a sequence file, the recording and the databases that the version
// made from them, and read.json.gz: everything that it read back. A later
// version may add fields, but must give every value in that file. The folder
// "first" is from commit 81a9cc7, and "second" from a0e51ff. That has a home
// too, which its rig program saved from the set-up page.
//
// To add a version, put a rig.toml and a sequence.json that use its new keys in
// a new folder, and run:
//
//	go test ./internal/compat -make testdata/NAME
package compat
