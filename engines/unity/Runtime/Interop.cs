// Converts between C# and the generated declarations in Native.cs: statuses, text and arrays.
#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Ghostrun
{
    internal static unsafe class Interop
    {
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);

        /// <summary>Throws a <see cref="GhostrunException"/> with the library's message if a call has failed.</summary>
        public static void Check(this GhostrunStatus status)
        {
            if (status != GhostrunStatus.Ok)
            {
                throw new GhostrunException((Status)status, ReadText(Native.ghostrun_last_error()));
            }
        }

        /// <summary>
        /// Checks a call that fills an array, and returns whether the items fitted.
        /// If they did not, the array is replaced by one of <c>count</c> items, for the caller to try again.
        /// </summary>
        public static bool CheckOrGrow<T>(this GhostrunStatus status, ref T[] array, nuint count)
        {
            if (status == GhostrunStatus.TooSmall)
            {
                array = new T[count];
                return false;
            }
            status.Check();
            return true;
        }

        /// <summary>Converts a flag for a field of a native struct, where a C bool is declared as a byte.</summary>
        public static byte Flag(bool value) => value ? (byte)1 : (byte)0;

        /// <summary>Encodes text as C expects it: in UTF-8, and ending with a 0.</summary>
        public static byte[] Utf8(string text)
        {
            if (text is null)
            {
                throw new ArgumentNullException(nameof(text));
            }
            // C would stop reading at a null character, and silently ignore the rest.
            if (text.Contains('\0'))
            {
                throw new GhostrunException(Status.BadInput, "the text has a null character in it");
            }
            try
            {
                return StrictUtf8.GetBytes(text + '\0');
            }
            catch (EncoderFallbackException error)
            {
                throw new GhostrunException(Status.BadUtf8, $"the text has half a character at {error.Index}");
            }
        }

        /// <summary>Encodes options. A null array is pinned as a null pointer, which asks for the defaults.</summary>
        public static byte[]? Options(string? json) => json is null ? null : Utf8(json);

        /// <summary>Copies text that the library goes on owning.</summary>
        public static string ReadText(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>Copies text that the library has handed over, and frees it.</summary>
        public static string TakeText(byte* text)
        {
            try
            {
                return ReadText(text);
            }
            finally
            {
                Native.ghostrun_string_free(text);
            }
        }
    }
}
