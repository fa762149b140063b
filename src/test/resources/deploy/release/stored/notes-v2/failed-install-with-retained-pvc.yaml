apiVersion: v1
items:
- apiVersion: v1
  data:
    password: Y3R3R0paTURWOWZvMUZaMw==
  kind: Secret
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
    creationTimestamp: "2027-01-02T06:54:27Z"
    labels:
      app.kubernetes.io/managed-by: Helm
    name: login
    namespace: apps
    resourceVersion: "900"
    uid: 1a9fe7b0-820f-4955-9d87-d5a584b9c9c9
  type: Opaque
- apiVersion: v1
  data:
    release: SDRzSUFBQUFBQUFBLzYxWWExUGp1Qkw5S3k3ZkQ5eGJsWUFmQk5hcDJnOGtZQ2VCaENFUU8vRkFUY215RWp2SWo0MFU1ekhGZjkrV25BUXpDelBzM1owcWFpS3J1OVY5VG5lNzVlOXFpaEtpTnRXRldsUGpkSnFwemUvcU5GNHcvaTBrT2MwMkpJUk5RelBPNjVwZTE0d0g3YXpaT0cwYTU4Y05xOUV3ZjlOMHpRZE5pdjZtUWtnbzRWSlVMaGhleERtUHN4UWVER0VMTWFJOHFvdEhWWm1pbUpLd3VmdGZ5VFBHNjNIS09LSzBxZlN5NEFSSEJEODNZU05VNU05Nml2ODRCd1d5anVFQVpSWHpTTUZaU0JSZCtXOEw0ZWRzT3IySms1aGZyVEVob1RBTlZwUUlNV1ZCRUZnSUZSNFJoZVVFeDlNWVZrR3BvMUNoOUQvd0ZzN21Td2FPbGk2cEx6VVZSMmpCQlhJSjRTaEVISW5mTzJETHZacGFrQVVyQTlTUHRXTU5ucUE4ZGc4UEMwTVlvaGwrVnB2cGt0S2F5a21TVThRSkhQWDFZTzN3OEFSbjZUU2VKU2l2WitEdzRuaURFaXF3bEtlcnhHUzg2OUNrMjI1NEUyK3QrK1ArTWpDSG1UL3V6cVpqN1hveWJ1VnU0bTZ3UVl0Z25zM0MrZFUxTXVqU3Y4eG1kNGExOUJPYVBuajJxcDNvTkhUczU4bDRHTjNHcmZNZ3Nibi9rTTNBL3V5RytsSFFjU25lTklyUWlTaU9XNWF3N1R1Mk5wRXk1VDdvRmVHNHQ1M2U1ZWRrbzgxOHIvSGM3ZWhXZS9iNzd4RDBUMk5qaFBNNG5iRWZ3dnVuN21QRDFVSUg1TTJCMVU2R1VlaGNuWFU3M0pCUXdYN1A1T2RWNk1MRVpxRTNFdENsMDd2c0E3ZkxBa2hJeXV0aDhBbENmT2Q5TW1DOXdodkw2Ti9sQ3dSZ2dlZFgvcmpGQXBOeUFFLzdLQ3JmNlZudGRMRHl2ZjVaTzc0UVVUTGZHMmlCMlJYUmNaQ2ZvNnQxTkVsY2hyZEFrR0d2OEdXcEIxSE51cDBoRGVBY2tLTzNNMWkzTDJhQjUyb1Q3NEFRbTNnOUduVDY0bmVFT3hkblhXY1lpeGlFYkxmemVuYTU5Z3RJQUE2eG5uVnRYdkVURXVSK05jT09qSGtiT3U0eXRIZXlvd0djUWJtSWEyS3NJK1RwdHhOUEYwa2s0NTJPOWZCZzN4a1VRVG9FbVFiRmFlVmMrTHU1YnkxM2VoenNMYXQ3M1hZckR6dzdGYjRFampVSFByTEFIR2kzODlHcWYzbFJURkozUzd4ZVFTNno5UTk2TkVnbmIySVp0VmV6TWp0Y0J5ZVc5QnR3bitQRTFlNE50ekZLM0tUS0VaeVhJdStVZFIxT2ljaEV4OTVpTXl4d01yUmtiQ2svQjk5cGtOekozUGhscGpHYXJUNlJhOGl4bC80R0N2UXVqN0JEUFI4S0VubldFbndESGx2YkczT3liaWM4aDNQUHVsZERpcDExUVFDL0lMMjcvaUVIOXJodUlSWVQ3RzJCeDduTWw4NkFCdkE3ZEt5TmpOa0RubzJvLzVlYzZRd2dsOFAvUCtlcStpQ1B6UmFkeUh4K213OVZuc0NYUEloWE04aW55RGRHWjkxMnlBSmpFQVZPVkdEejdtendjTEhxdDYwNEhBOGFrOFE2dloxZnBUZnQxc2IzN0dkcHp4emNBYjl4MmZ5R2Myd1Bpb25CYVhncDFxMENwNERiNVd3TkhGcGo0SzNrd0YzNmJZSDVSeDFqbmdWMStkYjZUTGRJSUlMMnV3ekdzckxiYnpyR2RXQjAzekFuTW5tUEJyQkNKd2FEcW0xRlFTTGF0NjBKVzJWWGlJQkZiWW1OV1lFY3EwQmIwUTliQWlVT3RxRmFiUmEwMXl0Uk1UZGpkK1didmNoM1JnS3R6UGZXL0NZZFpEZEdWQVFHNDc0REhRaVl2Um0zaXNDaGM1SHgwdVpHVDZBcW9Uc04zM1NzU1dMUGtXRWwvdk1hS3BScXQvSEZTanlIRHNFaEl5R08wYTdLVzJYV2lXcExYT0hUSnJSZnozaElYQU5lZGV6SER2RXZaTVE4TUhUb0tCTGpvR2VJVjl5QTl2Uy93M291M3ZxTVEvVVdHVjBtQkZNVUozVkIvVDk0YVZSZmdhT2ZOTmFQWHg1UXJHRDN0WmpzK2NSd3QxalRDNkJ4SzhLRlpoYjVkcmhCUU9tRDBaajdyc2E2blI3RmhxWGpaRUJsK3Bpd0hzTlVZQTYza2g1ekNNMnRiTGI5VVppTEF2bGNrMk1FTHdpdjAyd1dwLzhXTUx2Ty9CRUlaWGR1aUp6VWNBSTYycUVMclNiandUWTBySTJ3SStlRFRnOXFaOWdLT3Exc01tcm93ZjNGZWlCR29QdnduUUNmWUFKRWRDbW11WEs4WTFEM0NkcXZwakJLN3JiRVBDbm5IekZFaG9IYTVJc2xxY2xwYy85YldsS2JPb2dtS0kybmhNSDBxZGJyOWNmMFA4cDl0bHhnMGxUazRIbnlFemdmMDljSnRLa1UrbVA2SEtjd0Q5OUx3Y2QwUDh3MmxlK0NtNllpVlY4ZVlmcGV3RXgyV1c3bGlMRlZ0Z0M5STh4WFRzL3ZYN3JXTk5OdDN6d0MyVjg0OWNHazk1RnJiU25lUi9rNzN1ME53S0c3NXhJbThFdi9oQ08vcU1tUEhQcHlVSE9sV2x1b3ZlT2NXQWprNEZvQnp4REdoTEUrM0VwWVUvazZKQ2owRm5CYnVVMHhlYXJCUFlSSkoySHYrNEw4QVRuRHhVL0dzd1dhZ1MzZGlWOWVmaDNSWDZmUnQwR2dQR2NucjVGY0hzVGZjei9ZTy8rWUtvQTBKUmk4Z2UwRWNSemRvSUJRNFNLWWxMSXZRbXJ2aVZSUmxJcE4rcTY4b2h3T0VQOUtHZ1ErRlFoclN2NGU0R0JLOGpWNHhmcmxhVzhJVW95ak9BVzlnMjFGcVN1bDBRUjJYcDhxU3B4SWlPRWVobWdFZDgxbVE5TzBrMkRKTmtHMmJ1cFZVWklXcjg1OXFTa3kyK3hGSnJ3cGErMmFiSVprK3JaOGFzb3oyY0IxZFZjMUw5SlJhR3hSbGoyL3VlbkpzUUEyQkR1d2hFc3FMSExFby8yZDh1UW5ZMFNsSzFRcER3UmJGYzdCYUlWc0VWenBxYlFsbGloTk03anVncktnS3lJME9XYlJpZkFWeXFwNkY2L0p4VEtmTFZCSWptcEtWYlJlWHZicmVVWmpETEhMWitYbHVacFZRZVZ5M2xTMGQxSm9WejFRSHh6aS83SXpOeUJ3dGE1VmFUNndJdGl0N1RrOStvalVJNkdjQUdTQXlOZWpLYUtNSEQyOVBMMEFqbUE2NVlJV3RScXNJS0lTcnZxMCt3Q3lXS2FpWjB2dlNQZ044ZmUraEppbngrSXJpS0gvWmxqaVN3Z2NuY3R2SVIvSm54K2JwNDJHZFdvMXpvVjhIaUVtOHNNK2ZIMG80ZjBtNFkzbDV3SzFBckg2Sk44OSt3OE5lazBtR01zUkpqSTdjcWErL0FtWVZxQmlCaElBQUE9PQ==
  kind: Secret
  metadata:
    annotations:
      deploy/notes: H4sIAAAAAAAA/42PwW7CMBBE/2XPpjKGJpVvVX8ACcShKIct3iCrjm3FCz1E+XfWEai3qjfPztsZ7wQ3GotPEaxRUBgvBBau0Ud5h0AOlCiX8CuI0WMotGAjk3tnQY027UqvV9ocdGNft9a0L9umbd+ajdafst0n2Qd76hQE6jnVPpETYPbHZzfc1oJ++0rCrk4LU+RjCteBPgL6QeyBGB0ygp0g4kAl47n+FnMuYteRqIWYZ/VHwZ7OI/G/E0O6+CiRckHGUn7S6OoFpye2JKgH9stA1813XoQh718BAAA=
    creationTimestamp: "2027-01-02T06:54:27Z"
    labels:
      createdAt: "1798872867"
      modifiedAt: "1798872877"
      name: r
      owner: helm
      status: failed
      version: "1"
    name: sh.helm.release.v1.r.v1
    namespace: apps
    resourceVersion: "955"
    uid: 0380c51b-5c24-4915-874c-a428c75d6cc7
  type: helm.sh/release.v1
- apiVersion: v1
  kind: PersistentVolumeClaim
  metadata:
    annotations:
      meta.helm.sh/release-name: r
      meta.helm.sh/release-namespace: apps
      pv.kubernetes.io/bind-completed: "yes"
      pv.kubernetes.io/bound-by-controller: "yes"
    creationTimestamp: "2027-01-02T06:54:27Z"
    finalizers:
    - kubernetes.io/pvc-protection
    labels:
      app.kubernetes.io/managed-by: Helm
    name: data
    namespace: apps
    resourceVersion: "917"
    uid: 4668ceb7-3135-472a-9af8-c435b8d316a4
  spec:
    accessModes:
    - ReadWriteOnce
    resources:
      requests:
        storage: 1Gi
    storageClassName: standard
    volumeMode: Filesystem
    volumeName: disk-38
  status:
    accessModes:
    - ReadWriteOnce
    capacity:
      storage: 100Gi
    phase: Bound
kind: List
metadata:
  resourceVersion: ""
