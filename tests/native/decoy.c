/* A library that tests load under the name of a runtime's own. It needs no JDK to build. */
const char decoy[] = "no runtime";
