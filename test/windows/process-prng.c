// The one function of bcryptprimitives.dll that vitest's bundler needs. Debian 12's Wine has no such library.
#include <windows.h>

#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T length) { return RtlGenRandom(bytes, (ULONG)length); }
