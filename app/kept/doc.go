// Package kept has only tests. Its testdata holds files as each version of the
// saved formats wrote them, and every later version must open them whole.
//
// Never edit those files. When a format gains a key or a version, add files beside them.
package kept
